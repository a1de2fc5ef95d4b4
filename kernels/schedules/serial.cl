// The serial schedule, for CPUs: one work-item, no barriers, and LANES transforms at once in SIMD lanes.
// In an outer pass the lanes are neighbouring columns, and with STACKED neighbouring rows. A longer row makes
// its own lanes: a first pass of LANE_RADIX decimates it in frequency into as many transforms of LANE_SIZE,
// whose results side by side are consecutive bins. So a row is transposed once, and its work stays in the
// first-level cache.
// The other passes are Cooley and Tukey's decimation in time, in place, on digit-reversed inputs.

// The workspace is the lanes' points, then the staging area, then the bins for a filter bank. Results are
// staged in their natural order to meet their mirror images, or a convolution's second transform. The area
// has all real parts and then all imaginary ones, each with room for a vector to reach past either end.
// entries/stacked.cl lays the workspace out in its own way.
#define TILE_TO_A_LANE (COLUMNS || STACKED)
#define STAGING_STRIDE (COLUMNS ? LANES : 1)
#define STAGING_SIZE (UNTANGLE || CONVOLVE ? DIVIDE_UP(TILE_SIZE * STAGING_STRIDE, LANES) + 2 : 0)
#define WORKSPACE_SIZE \
    (STACKED ? 2 * STACK_SIZE : LANE_SIZE + STAGING_SIZE + DIVIDE_UP(BIN_STRIDE, 2 * LANES))

INLINE local real2* tile_memory(const Args* args, int tile) { return (local real2*)args->workspace; }
INLINE local real* bin_memory(const Args* args, int tile) {
    return (local real*)(args->workspace + LANE_SIZE + STAGING_SIZE);
}

INLINE local unaligned_reals* staging(const Args* args, index_t point, int part) {
    local real* start = (local real*)(args->workspace + LANE_SIZE) + (part * STAGING_SIZE + 1) * LANES;
    return (local unaligned_reals*)(start + point * STAGING_STRIDE);
}

// Stacked results are in order where the last pass leaves them, unless a second transform needs that room.
INLINE local Complex* stacked_staging(const Args* args) {
    return args->workspace + (CONVOLVE ? STACK_SIZE : 0);
}

INLINE void stage(const Args* args, index_t point, Complex z) {
    if (STACKED) stacked_staging(args)[point] = z;
    if (!STACKED) *staging(args, point, 0) = z.x, *staging(args, point, 1) = z.y;
}

INLINE Complex staged(const Args* args, index_t point) {
    if (STACKED) return stacked_staging(args)[point];
    return complex_of(*staging(args, point, 0), *staging(args, point, 1));
}
INLINE Complex mirror_vector(const Args* args, index_t point) { return staged(args, mirror_of(args, point)); }

INLINE Item input_item(void) { return (Item){0, 0}; }
INLINE Item output_item(void) { return input_item(); }

#define EACH_TILE(tile)                                                                                     \
    for (uint tile = args->group * TILES_PER_GROUP, end = LESSER(tile + TILES_PER_GROUP, args->rows.tiles); \
         tile < end; tile += LANES / VECTOR_POINTS)

INLINE void take(const Args* args, const Tile* tile, Step step, Complex* v, int radix, index_t first,
                 int stride) {
    if (step == AFTER_FILTER) {
        UNROLL_STAGES
        for (int r = 0; r < radix; ++r) v[r] = staged(args, first + r * stride);
    } else {
        tile_inputs(args, tile, v, radix, first, stride);
    }
}

INLINE void give(const Args* args, const Tile* tile, Step step, index_t point, Complex z) {
    if (step == BEFORE_FILTER) {
        stage(args, point, filtered(args, point, z));
    } else if (is_result(args, point) && UNTANGLE) {
        stage(args, point, result_at(args, point, z));
    } else if (is_result(args, point)) {
        tile_output(args, tile, 0, point, result_at(args, point, z));
    }
}

// Whether the last pass can give its results as they come, out of order. A general program would
// repeat the store stage for every radix.
INLINE bool gives_directly(const Args* args, Step step) {
    return !GENERAL && (TILE_TO_A_LANE ? !TRANSPOSED || step == BEFORE_FILTER : LANE_RADIX == LANES);
}

INLINE void lane_butterfly(const Args* args, Complex* v, int radix, index_t first) {
    dft(v, radix);
    apply_twiddles(v, radix, args->outer_twiddles, first, LANE_SIZE, TILE_SIZE - LANE_SIZE);
    UNROLL
    for (int r = radix; r < LANES; ++r) v[r] = zero();
}

INLINE void first_pass_of_row(const Args* args, const Tile* tile, Step step) {
    for (index_t first = 0; first < LANE_SIZE; first += LANES) {
        Complex v[LANES];
        take(args, tile, step, v, LANE_RADIX, first, LANE_SIZE);
        WITH_RADIX(n, LANE_RADIX, if (n <= LANES) lane_butterfly(args, v, n, first))
        transpose(v);
        EACH_LANE(i)
            if (LANE_SIZE % LANES == 0 || first + i < LANE_SIZE)
                args->workspace[args->digit_reversal[first + i]] = v[i];
    }
}

// Transforms the inputs `v` of a butterfly, whose results are `span` apart.
INLINE void butterfly(const Args* args, const Tile* tile, Step step, Complex* v, int radix, int span,
                      index_t first) {
    dft(v, radix);
    UNROLL
    for (int r = 0; r < radix; ++r) {
        if (span * radix == LANE_SIZE && gives_directly(args, step)) {
            give(args, tile, step, (first + r * span) * LANE_RADIX, v[r]);
        } else {
            args->workspace[first + r * span] = v[r];
        }
    }
}

INLINE void first_pass_of_columns(const Args* args, const Tile* tile, Step step) {
    const int stride = TILE_SIZE / FIRST_RADIX;
    for (index_t b = 0; b < stride; ++b) {
        Complex v[MAX_RADIX];
        take(args, tile, step, v, FIRST_RADIX, b, stride);
        const index_t first = stride == 1 ? 0 : args->digit_reversal[b];
        WITH_RADIX(n, FIRST_RADIX, butterfly(args, tile, step, v, n, 1, first))
    }
}

// One pass over the `size` points from `begin`.
INLINE void butterflies(const Args* args, const Tile* tile, Step step, index_t begin, int size, int radix,
                        int span, int twiddles) {
    // The parts are apart in the table, so that each broadcasts straight from memory.
    const global real *cosines = args->twiddles + twiddles,
                      *sines = cosines + LANE_SIZE - FIRST_RADIX + TABLE_PADDING;
    for (index_t block = begin; block < begin + size; block += span * radix) {
        for (index_t k = 0; k < span; ++k) {
            Complex v[MAX_RADIX];
            UNROLL
            for (int r = 0; r < radix; ++r) {
                v[r] = args->workspace[block + k + r * span];
                const index_t entry = k * (radix - 1) + r - 1;
                if (span > 1 && r > 0)
                    v[r] = multiply(v[r], complex_of((reals)cosines[entry], (reals)sines[entry]));
            }
            butterfly(args, tile, step, v, radix, span, block + k);
        }
    }
}

STAGE void pass(const Args* args, const Tile* tile, Step step, index_t begin, int size, int radix, int span,
                int twiddles) {
    if (TILE_TO_A_LANE && span == 1) return;
    WITH_RADIX(n, radix, butterflies(args, tile, step, begin, size, n, span, twiddles))
}

INLINE void give_transposed(const Args* args, const Tile* tile) {
    for (index_t point = 0; point < TILE_SIZE; point += LANES) {
        Complex v[LANES];
        EACH_LANE(i) v[i] = args->workspace[LESSER(point + i, TILE_SIZE - 1)];
        transpose(v);
        UNROLL_STAGES
        for (int lane = 0; lane < LANES; ++lane) tile_output(args, tile, lane, point, v[lane]);
    }
}

// The early passes finish one CACHED_BLOCK at a time, while it is in the first-level cache.
#define EARLY_PASS(radix, span, twiddles, previous, padding) \
    if (span * radix <= CACHED_BLOCK) pass(args, tile, step, begin, CACHED_BLOCK, radix, span, twiddles);
#define LATE_PASS(radix, span, twiddles, previous, padding) \
    if (span * radix > CACHED_BLOCK) pass(args, tile, step, 0, LANE_SIZE, radix, span, twiddles);

STAGE void run_passes(const Args* args, const Tile* tile, Step step) {
    if (TILE_TO_A_LANE) first_pass_of_columns(args, tile, step);
    if (!TILE_TO_A_LANE) first_pass_of_row(args, tile, step);
    for (index_t begin = 0; begin < LANE_SIZE; begin += CACHED_BLOCK) {
        PASSES(EARLY_PASS)
    }
    PASSES(LATE_PASS)
    if (gives_directly(args, step)) return;
    if (COLUMNS && TRANSPOSED && step != BEFORE_FILTER) {
        give_transposed(args, tile);
    } else {
        // In rising order, each vector overwrites the unused lanes of the one before.
        for (index_t k = 0; k < LANE_SIZE; ++k) give(args, tile, step, k * LANE_RADIX, args->workspace[k]);
    }
}

INLINE void transform_tile(Args* args, const Tile* tile, bool wanted) {
    if (CONVOLVE) run_passes(args, tile, BEFORE_FILTER);
    run_passes(args, tile, CONVOLVE ? AFTER_FILTER : ONLY);
    if (!UNTANGLE) return;
    // The first and last vectors stand apart, so that the compiler drops the bounds checks from the others.
    const index_t last = (lower_bins(args) - 1) / VECTOR_POINTS * VECTOR_POINTS;
    if (last > 0) tile_output(args, tile, 0, 0, staged(args, 0));
    for (index_t point = VECTOR_POINTS; point < last; point += VECTOR_POINTS)
        tile_output(args, tile, 0, point, staged(args, point));
    tile_output(args, tile, 0, last, staged(args, last));
}
