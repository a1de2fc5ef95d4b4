// librosa.istft in one launch, so that frames never touch global memory. A tile walks along a strip of one
// channel's frames, and keeps the unfinished samples in a ring buffer. It begins OVERLAPS frames early to
// fill that ring. On a CPU the hop is a whole number of vectors.

#define LENGTH (args->shape.output_size)
#define HOP (args->shape.hop)
#define HOP_POINTS (HOP / 2)
#define OVERLAPS (DIVIDE_UP(LENGTH, HOP) - 1)

// With an even length and hop, samples keep the partners that they are packed with, and move in pairs.
// Otherwise, which only the group schedule allows, they are added and stored singly.
#define IN_PAIRS (STORE_PACKED && HOP % 2 == 0)
#define HOP_TURNS DIVIDE_UP(HOP, ITEMS)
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
INLINE uint row_of(const Args* args, const Tile* tile, int frame) {
    return (exists(args, frame) ? frame : 0) * (uint)args->rows.channels + tile->channel;
}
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

// The sample `first + step * SAMPLES_PER_POINT` of the ring, which has the even samples and then the odd
// ones, against bank conflicts.
INLINE local reals* ring_sample(const Args* args, const Tile* tile, uint first, uint step) {
    const uint place = first / SAMPLES_PER_POINT + step;
    return (local reals*)tile->ring + first % SAMPLES_PER_POINT * RING_SIZE +
           LESSER(place, place - (uint)RING_SIZE);
}

// Takes the hop of samples that the frame has finished out of the ring. `weights` has the inverse of each
// one's coverage, which changes only at the ends of the signal.
INLINE void store_samples(const Args* args, const Tile* tile, reals* weights, bool first_of_strip) {
    const int rank = input_item().rank;
    if (first_of_strip || tile->frame <= OVERLAPS || tile->frame >= (int)args->rows.frames) {
        UNROLL
        for (int turn = 0; turn < HOP_TURNS; ++turn) {
            real coverage = 0;
            NO_UNROLL
            for (int sample = turn * ITEMS + rank, frame = tile->frame; sample < LENGTH;
                 sample += HOP, --frame)
                coverage += args->window[sample] * args->window[sample] * exists(args, frame);
            weights[turn] = unweight((reals)1, (reals)coverage);
        }
    }
    const uint channels = args->rows.channels;
    const int frames_left = (int)args->rows.frames - 1 - tile->frame;
    const int end = tile->stores ? LENGTH + LESSER(frames_left, 0) * HOP : 0;
    global char* row = output_from(args, (count_t)tile->frame * HOP * channels + tile->channel);
    UNROLL
    for (int turn = 0; turn < HOP_TURNS; ++turn) {
        const int sample = turn * ITEMS + rank;
        if (sample >= HOP) continue;
        local reals* sum = ring_sample(args, tile, tile->head + sample, 0);
        write_reals(args, row + (ulong)sample * channels * OUTPUT_BYTES, 0, *sum * weights[turn], 0,
                    end - sample);
        *sum = 0;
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
        *ring_sample(args, tile, tile->head, point) += z.x;
        *ring_sample(args, tile, tile->head + 1, point) += z.y;
    } else {
        *ring_sample(args, tile, tile->head, point) += z.x * args->window[point];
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
        reals weights[SERIAL ? 1 : DIVIDE_UP(2 * RING_SIZE, ITEMS)];  // for the longest hop
        for (int i = -OVERLAPS; i < (int)args->rows.step; ++i) {
            tile.frame = strip / channels * (int)args->rows.step + i;
            tile.stores = i >= 0 && tile.frame < (int)args->rows.frames + OVERLAPS;
            // Frames before the first and after the last must reach the barriers too, and add nothing.
            args->scale = exists(args, tile.frame) ? frame_scale : 0;
            select_input(args, row_of(args, &tile, tile.frame));
            prefetch_row(args, input_of(args, row_of(args, &tile, tile.frame + PREFETCH_ROWS)), item.rank);
            if (IN_PAIRS || FIRST_RADIX == TILE_SIZE) SYNCHRONIZE();
            transform_tile(args, &tile, true);
            if (!IN_PAIRS) {
                SYNCHRONIZE();
                store_samples(args, &tile, weights, i == -OVERLAPS);
            }
            tile.head =
                IN_PAIRS ? (uint)(tile.head + HOP_POINTS) % RING_SIZE : (uint)(tile.head + HOP) % LENGTH;
        }
    }
}
