// Short rows on a CPU, one to a lane, so that no lane is idle whatever the length. LANES rows are transposed
// into local memory, where the stages and the passes see one point of them all at a time, and then back.
// The workspace is two areas. The passes work in the first, and so do the stages that leave each point where
// it is, since the first-level cache may not hold both.

#define LOADS_IN_PLACE                                                                        \
    (!PREEMPHASIS && (LOAD_PACKED || (INPUT_IS_COMPLEX && !INPUT_IS_BLOCK && !LOAD_ROTATED && \
                                      !LOAD_TANGLED && !LOAD_MIRRORED)))
#define STORES_IN_PLACE (!STORE_ROTATED && (STORE_PACKED || (OUTPUT_IS_COMPLEX && !OUTPUT_IS_BLOCK)))

INLINE local reals* other_area(const Args* args, const local reals* area) {
    local reals* first = (local reals*)args->workspace;
    return area == first ? first + 2 * STACK_SIZE : first;
}

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, first, stride);
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t k, Complex z) {
    if (UNTANGLE) store_untangled(args, k, z, mirror_vector(args, k));
    if (!UNTANGLE) store_vector(args, k, z, 0, stored_points(args));
}

// Of each row.
INLINE index_t input_numbers(const Args* args) {
    return (LOAD_ROTATED || INPUT_IS_BLOCK ? args->shape.input_size : args->shape.input_used)
           << INPUT_IS_COMPLEX;
}

// Surplus lanes repeat the last row. A row's last vector reaches into what follows it, unless the input ends
// there.
INLINE void stack_rows(Args* args, uint first_row, const global char* end) {
    const index_t numbers = input_numbers(args), vectors = DIVIDE_UP(numbers, LANES);
    const global char* rows[LANES];
    bool whole = true;
    EACH_LANE(lane) {
        select_input(args, LESSER(first_row + lane, (uint)args->rows.tiles - 1));
        rows[lane] = args->input;
        whole &= !is_padded(args) && input_from(args, vectors * LANES) <= end;
    }
    for (index_t first = 0; first < numbers; first += LANES) {
        reals square[LANES];
        if (whole) {
            EACH_LANE(lane) square[lane] = read_vector(args, rows[lane] + first * INPUT_BYTES);
        } else {
            reals edges[LANES];
            NO_UNROLL
            for (int lane = 0; lane < LANES; ++lane) {
                select_input(args, LESSER(first_row + lane, (uint)args->rows.tiles - 1));
                edges[lane] = read_consecutive(args, args->input, first, numbers);
            }
            EACH_LANE(lane) square[lane] = edges[lane];
        }
        transpose_lanes(square);
        EACH_LANE(i)
            if (numbers % LANES == 0 || first + i < numbers) *stacked_place(args, first + i) = square[i];
    }
}

INLINE void unstack_square(const local reals* stacked, reals* square) {
    EACH_LANE(i) square[i] = stacked[i];
    transpose_lanes(square);
}

// A row's last vector overlaps the one before it.
INLINE void write_each_row(const Args* args, const local reals* stacked, index_t numbers, bool past_cache) {
    for (index_t next = 0; next < numbers; next += LANES) {
        const index_t first = LESSER(next, numbers - LANES);
        reals square[LANES];
        unstack_square(stacked + first, square);
        EACH_LANE(lane) {
            global char* place = output_from(args, lane * numbers + first);
            if (past_cache) write_past_cache((global reals*)place, square[lane]);
            if (!past_cache) write_vector(args, place, square[lane]);
        }
    }
}

// Lays the rows end to end first. Each one's last vector reaches into the next row, so it is placed before
// that row's first.
INLINE void write_joined_rows(const Args* args, const local reals* stacked, index_t numbers, int rows,
                              bool past_cache) {
    local reals* joined = other_area(args, stacked);
    for (index_t first = (numbers - 1) / LANES * LANES; first >= 0; first -= LANES) {
        reals square[LANES];
        unstack_square(stacked + first, square);
        EACH_LANE(lane)
            *(local unaligned_reals*)((local real*)joined + lane * numbers + first) = square[lane];
    }
    NO_UNROLL
    for (index_t i = 0; i * LANES < rows * numbers; ++i) {
        if (past_cache) write_past_cache((global reals*)args->output + i, joined[i]);
        if (!past_cache) write_consecutive(args, args->output, i * LANES, joined[i], 0, rows * numbers);
    }
}

// Only whole cache lines may pass the cache.
INLINE void unstack_rows(const Args* args, const local reals* stacked, index_t numbers, int rows) {
    const bool past_cache = rows == LANES && bypasses_cache(args, args->output, sizeof(reals));
    const bool whole_lines = numbers % LANES == 0 && sizeof(reals) >= CACHE_LINE_BYTES;
    if (rows == LANES && (past_cache ? whole_lines : numbers >= LANES)) {
        write_each_row(args, stacked, numbers, past_cache);
    } else {
        write_joined_rows(args, stacked, numbers, rows, past_cache);
    }
}

// The filter bank, in the layout of filter_bank.cl with one weight to a load.
INLINE void sum_stacked_bands(const Args* args, local reals* totals) {
    for (index_t first = 0; first < args->rows.bands; first += BANDS_IN_STEP) {
        const global int* entry = args->band_index + first / BANDS_IN_STEP * (2 + BANDS_IN_STEP);
        const global real* weights = args->band_weights + entry[1];
        reals sums[BANDS_IN_STEP] = {0};
        NO_UNROLL
        for (index_t load = 0; load < entry[0]; ++load) {
            UNROLL
            for (int i = 0; i < BANDS_IN_STEP; ++i)
                sums[i] += weights[load * BANDS_IN_STEP + i] * args->stacked_output[entry[2 + i] + load];
        }
        UNROLL
        for (int i = 0; i < BANDS_IN_STEP; ++i) totals[first + i] = compress(args, sums[i]);
    }
}

INLINE void entry(Args* args) {
    local reals *passes = (local reals*)args->workspace,
                *points = UNTANGLE ? (local reals*)stacked_staging(args) : passes;
    args->stacked_input = LOADS_IN_PLACE ? passes : other_area(args, passes);
    args->stacked_output = STORES_IN_PLACE ? points : other_area(args, points);
    select_input(args, args->rows.tiles - 1);
    const global char* input_end = input_from(args, input_numbers(args));
    EACH_TILE(first_row) {
        stack_rows(args, first_row, input_end);
        select_output(args, first_row);
        if (REMOVE_MEAN) find_mean(args, 0, 0);
        transform_tile(args, 0, true);
        local reals* results = BANDS ? other_area(args, args->stacked_output) : args->stacked_output;
        if (BANDS) sum_stacked_bands(args, results);
        unstack_rows(args, results, BANDS ? args->rows.bands : args->shape.output_size << OUTPUT_IS_COMPLEX,
                     LESSER(end - first_row, LANES));
    }
}
