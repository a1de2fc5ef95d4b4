// Runs of numbers to a stored row of any type. Only what falls within [low, high) is written.

INLINE void write_number(global OUTPUT* row, index_t i, real x) {
#if OUTPUT_IS_HALF
    vstore_half_rte(x, i, row);
#else
    row[i] = x;
#endif
}

#if LANES == 1

INLINE void write_reals(global OUTPUT* row, index_t first, reals x, index_t low, index_t high) {
    if (first >= low && first < high) write_number(row, first, x);
}

INLINE void write_pairs(global OUTPUT* row, index_t first, Complex z, index_t low, index_t high,
                        bool streams) {
    if (first < low || first >= high) return;
#if OUTPUT_IS_HALF
    uint bits;
    vstore_half2_rte((real2)(z.re, z.im), 0, (half*)&bits);
    ((global uint*)row)[first] = bits;
#else
    ((global real2*)row)[first] = (real2)(z.re, z.im);
#endif
}

#else

INLINE void write_whole_run(global OUTPUT* run, reals x) {
#if OUTPUT_IS_HALF
    JOIN(WIDE(vstore_half), _rte)(x, 0, run);
#else
    *(global unaligned_reals*)run = x;
#endif
}

static __attribute__((noinline, cold)) void write_edge(global OUTPUT* row, index_t first, const real* numbers,
                                                       index_t low, index_t high) {
    for (index_t i = low; i < high; ++i) write_number(row, i, numbers[i - first]);
}

INLINE void write_reals(global OUTPUT* row, index_t first, reals x, index_t low, index_t high) {
    if (first >= low && first + LANES <= high) {
        write_whole_run(row + first, x);
    } else if (first + LANES > low && first < high) {
        const reals edge = x;
        write_edge(row, first, (const real*)&edge, GREATER(first, low), LESSER(first + LANES, high));
    }
}

INLINE void write_whole_pairs(global OUTPUT* run, reals lower, reals upper, bool streams) {
#if CAN_STREAM
    // Whole lines that go straight to memory are not read first, which saves a third of the traffic.
    if (streams && (size_t)run % (2 * sizeof(reals)) == 0) {
        __builtin_nontemporal_store(lower, (global reals*)run);
        __builtin_nontemporal_store(upper, (global reals*)run + 1);
        return;
    }
#endif
    write_whole_run(run, lower);
    write_whole_run(run + LANES, upper);
}

INLINE void write_pairs(global OUTPUT* row, index_t first, Complex z, index_t low, index_t high,
                        bool streams) {
    const reals lower = zip_lower(z.re, z.im), upper = zip_upper(z.re, z.im);
    if (first >= low && first + LANES <= high) {
        write_whole_pairs(row + 2 * first, lower, upper, streams);
    } else if (first + LANES > low && first < high) {
        const reals edge[2] = {lower, upper};
        write_edge(row, 2 * first, (const real*)edge, 2 * GREATER(first, low),
                   2 * LESSER(first + LANES, high));
    }
}

#endif
