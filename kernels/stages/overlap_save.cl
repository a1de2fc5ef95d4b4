// The end of overlap-save. The filter is rotated so that the results that do not wrap around come first.
// Those are stored, as samples of a signal whose channels are interleaved.

#if SERIAL

// Writes the lanes of the positions within [low, high) that are multiples of `decimation`, `step` numbers
// apart. Inlined, it would make the compiler keep a pointer for each lane of each result.
static __attribute__((noinline)) void scatter_lanes(bool in_f16, global char* output, count_t step,
                                                    uint decimation, index_t first, reals x, uint low,
                                                    uint high) {
    if (decimation == 1 && !in_f16 && high - low == LANES) {
        global real* place = (global real*)output + first * step;
        EACH_LANE(lane) place[lane * step] = LANE(x, lane);
        return;
    }
    const reals lanes = x;
    for (uint kept = DIVIDE_UP(low, decimation); kept * decimation < high; ++kept)
        write_number(in_f16, output, kept * step, LANE(lanes, kept * decimation - first));
}

INLINE void write_part(const Args* args, global char* output, index_t first, reals x, index_t low,
                       index_t high) {
    const count_t step = args->rows.channels << OUTPUT_IS_COMPLEX;
    if (step == 1 && !DECIMATED) {
        write_reals(args, output, first, x, low, high);
    } else {
        scatter_lanes(OUTPUT_IS_HALF, output, step, DECIMATED ? args->rows.decimation : 1, first, x,
                      GREATER(first, low), LESSER(first + LANES, high));
    }
}

#else

INLINE void write_part(const Args* args, global char* output, index_t position, reals x, index_t low,
                       index_t high) {
    const uint kept = DECIMATED ? position / (uint)args->rows.decimation : position;
    if (DECIMATED && kept * (uint)args->rows.decimation != position) return;
    const uint step = args->rows.channels << OUTPUT_IS_COMPLEX;
    write_number(OUTPUT_IS_HALF, output + (ulong)kept * step * OUTPUT_BYTES, 0, x);
}

#endif

// `z` is the vector of results from `first`: complex ones, the real ones of both halves, or finished values
// in `z.x`.
INLINE void write_valid(const Args* args, index_t first, Complex z, index_t low, index_t high) {
    high = LESSER(high, valid_results(args));
    if (first >= high) return;
    if (OUTPUT_IS_COMPLEX && !DECIMATED && args->rows.channels == 1) {
        write_pairs(args, args->output, first, z, low, high);
        return;
    }
    write_part(args, args->output, first, z.x, low, high);
    if (OUTPUT_IS_COMPLEX || STORE_HALVES)
        write_part(args, output_from(args, STORE_HALVES ? args->rows.kept * args->rows.channels : 1), first,
                   z.y, low, high);
}
