// librosa.istft in one launch, so that frames never touch global memory. A tile walks along a strip of one
// channel's frames, and keeps the unfinished samples in a ring buffer. It begins OVERLAPS frames early to
// fill that ring. The hop is a whole number of vectors.

#define HOP_POINTS (args->shape.hop / 2)
#define OVERLAPS (DIVIDE_UP(RING_SIZE, HOP_POINTS) - 1)

struct Tile {
    local Complex* ring;
    uint channel;
    int frame;
    int head;  // where the frame starts in the ring
    bool stores;
};

// Here and in the ring, a negative number is huge once unsigned, which saves a comparison.
INLINE bool exists(const Args* args, int frame) { return (uint)frame < (uint)args->rows.frames; }
INLINE Complex window_at(const Args* args, index_t point) {
    return native_table(args->window, point, RING_SIZE);
}

INLINE void store_samples(const Args* args, const Tile* tile, index_t point, Complex sum) {
    Complex coverage = zero();
    UNROLL
    for (int back = 0; back <= OVERLAPS; ++back) {
        if (point + back * HOP_POINTS >= RING_SIZE) continue;
        const Complex weights = window_at(args, point + back * HOP_POINTS);
        coverage = add_scaled(coverage, scale_parts(weights, weights), exists(args, tile->frame - back));
    }
    const Complex z = complex_of(unweight(sum.x, coverage.x), unweight(sum.y, coverage.y));
    const count_t start = (count_t)tile->frame * HOP_POINTS,
                  end = (args->rows.frames - 1) * HOP_POINTS + RING_SIZE;
    if (args->rows.channels == 1) {
        write_pairs(args, output_from(args, 2 * start), point, z, 0, LESSER(end - start, HOP_POINTS));
    } else {
        scatter_samples(args, tile->channel, 2 * (start + point), 2, 0, z.x, 2 * end);
        scatter_samples(args, tile->channel, 2 * (start + point) + 1, 2, 0, z.y, 2 * end);
    }
}

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, first, stride);
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z) {
    const uint place = tile->head + point;
    local Complex* waiting = tile->ring + LESSER(place, place - (uint)RING_SIZE) / LANES;
    const Complex earlier = point < RING_SIZE - HOP_POINTS ? *waiting : zero();
    const Complex sum = add(earlier, scale_parts(normalize(args, z), window_at(args, point)));
    if (point >= HOP_POINTS) {
        *waiting = sum;
    } else if (tile->stores) {
        store_samples(args, tile, point, sum);
    }
}

INLINE void entry(Args* args) {
    const Item item = input_item();
    const real frame_scale = args->scale;
    args->output = args->all_output;
    EACH_TILE(first_strip) {
        const uint strip = first_strip + item.tile, channels = args->rows.channels;
        Tile tile = {args->rings + item.tile * RING_SIZE / LANES, strip % channels};
        for (int i = item.rank; i < RING_SIZE / LANES; i += ITEMS) tile.ring[i] = zero();
        for (int i = -OVERLAPS; i < (int)args->rows.step; ++i) {
            tile.frame = strip / channels * (int)args->rows.step + i;
            tile.stores = i >= 0 && tile.frame < (int)args->rows.frames + OVERLAPS;
            // Frames before the first and after the last must reach the barriers too, and add nothing.
            args->scale = exists(args, tile.frame) ? frame_scale : 0;
            select_input(args, (exists(args, tile.frame) ? tile.frame : 0) * channels + tile.channel);
            SYNCHRONIZE();
            transform_tile(args, &tile, true);
            tile.head = (uint)(tile.head + HOP_POINTS) % RING_SIZE;
        }
    }
}
