// librosa.istft in one launch, so that frames never touch global memory. A tile walks along a strip of one
// channel's frames, and keeps the unfinished samples in a ring buffer. It begins OVERLAPS frames early to
// fill that ring. On a CPU the hop is a whole number of vectors.

#define LENGTH (args->shape.output_size)
#define HOP (args->shape.hop)
#define HOP_POINTS (HOP / 2)
#define OVERLAPS (DIVIDE_UP(LENGTH, HOP) - 1)

// With an even length and hop, samples keep the partners that they are packed with, and move in pairs.
#define IN_PAIRS (STORE_PACKED && HOP % 2 == 0)
#define SAMPLES_PER_POINT (STORE_PACKED ? 2 : 1)

struct Tile {
    local Complex* ring;
    uint channel;
    int frame;
    int head;  // where the frame starts in the ring: in pairs if samples move so, else in samples
    bool stores;
};

// Here and in the ring, a negative number is huge once unsigned, which saves a comparison.
INLINE bool exists(const Args* args, int frame) { return (uint)frame < (uint)args->rows.frames; }
INLINE Complex window_at(const Args* args, index_t point) {
    return native_table(args->window, point, RING_SIZE);
}

INLINE void store_pairs(const Args* args, const Tile* tile, index_t point, Complex sum) {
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

INLINE void add_pairs(const Args* args, const Tile* tile, index_t point, Complex z) {
    const uint place = tile->head + point;
    local Complex* waiting = tile->ring + LESSER(place, place - (uint)RING_SIZE) / LANES;
    const Complex earlier = point < RING_SIZE - HOP_POINTS ? *waiting : zero();
    const Complex sum = add(earlier, scale_parts(z, window_at(args, point)));
    if (point >= HOP_POINTS) {
        *waiting = sum;
    } else if (tile->stores) {
        store_pairs(args, tile, point, sum);
    }
}

INLINE void store_sample(const Args* args, const Tile* tile, index_t sample, reals sum) {
    real coverage = 0;
    UNROLL
    for (int back = 0; back <= OVERLAPS; ++back) {
        const real weight = sample + back * HOP < LENGTH ? args->window[sample + back * HOP] : 0;
        coverage += weight * weight * exists(args, tile->frame - back);
    }
    scatter_samples(args, tile->channel, (count_t)tile->frame * HOP + sample, 1, 0,
                    unweight(sum, (reals)coverage), (args->rows.frames - 1) * HOP + LENGTH);
}

// Against bank conflicts, the ring has the even samples and then the odd ones.
INLINE void add_sample(const Args* args, const Tile* tile, index_t point, int part, reals x) {
    const uint start = tile->head + part, place = start / SAMPLES_PER_POINT + point;
    local reals* waiting = (local reals*)tile->ring + start % SAMPLES_PER_POINT * RING_SIZE +
                           LESSER(place, place - (uint)RING_SIZE);
    const index_t sample = point * SAMPLES_PER_POINT + part;
    const reals sum = (sample < LENGTH - HOP ? *waiting : (reals)0) + x;
    if (sample >= HOP) {
        *waiting = sum;
    } else if (tile->stores) {
        store_sample(args, tile, sample, sum);
    }
}

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, first, stride);
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z) {
    z = normalize(args, z);
    if (IN_PAIRS) {
        add_pairs(args, tile, point, z);
    } else if (STORE_PACKED) {
        z = scale_parts(z, window_at(args, point));
        add_sample(args, tile, point, 0, z.x);
        add_sample(args, tile, point, 1, z.y);
    } else {
        add_sample(args, tile, point, 0, z.x * args->window[point]);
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
            tile.head =
                IN_PAIRS ? (uint)(tile.head + HOP_POINTS) % RING_SIZE : (uint)(tile.head + HOP) % LENGTH;
        }
    }
}
