// Runs of numbers from a stored row of any type. What lies outside the first `count` numbers reads as zero.

INLINE real read_number(const global INPUT* row, index_t i) {
#if INPUT_IS_HALF
    return vload_half(i, row);
#else
    return row[i];
#endif
}

#if LANES == 1

INLINE reals read_reals(const global INPUT* row, index_t first, index_t count) {
    return first >= 0 && first < count ? read_number(row, first) : 0;
}

INLINE Complex read_aligned_pair(const global INPUT* pair) {
#if INPUT_IS_HALF
    const uint bits = *(const global uint*)pair;
    return broadcast(JOIN(convert_, JOIN(REAL, 2))(vload_half2(0, (const half*)&bits)));
#else
    const JOIN(INPUT, 2) numbers = *(const global JOIN(INPUT, 2)*)pair;
    return complex_of(numbers.x, numbers.y);
#endif
}

INLINE Complex read_pairs(const global INPUT* row, index_t first, index_t count, bool aligned) {
    if (aligned && count % 2 == 0)
        return first >= 0 && first < count ? read_aligned_pair(row + first) : zero();
    return complex_of(read_reals(row, first, count), read_reals(row, first + 1, count));
}

#else

#define TO_REALS JOIN(convert_, WIDE(REAL))

INLINE reals read_whole_run(const global INPUT* run) {
#if INPUT_IS_HALF
    // Through a register, since PoCL 7 takes a vector of halves in memory to be aligned.
    const WIDE(ushort) bits = WIDE(vload)(0, (const global ushort*)run);
    return TO_REALS(WIDE(vload_half)(0, (const half*)&bits));
#else
    typedef WIDE(INPUT) __attribute__((aligned(sizeof(INPUT)))) stored;
    return TO_REALS(*(const global stored*)run);
#endif
}

// Out of line, so that the rare case does not bloat every butterfly.
static __attribute__((noinline, cold)) void read_edge(const global INPUT* row, index_t first, index_t count,
                                                      int numbers, real* into) {
    for (int i = 0; i < numbers; ++i)
        into[i] = first + i >= 0 && first + i < count ? read_number(row, first + i) : 0;
}

// Asks for the same place in the next task's input. The processor sees no pattern in a butterfly's reads.
INLINE const global INPUT* looking_ahead(const global INPUT* run) {
#if PREFETCH_BYTES
    __builtin_prefetch((const void*)((size_t)run + PREFETCH_BYTES), 0, 2);
#endif
    return run;
}

INLINE reals read_reals(const global INPUT* row, index_t first, index_t count) {
    if (first >= 0 && first + LANES <= count) return read_whole_run(looking_ahead(row + first));
    if (first <= -LANES || first >= count) return (reals)0;
    reals edge;
    read_edge(row, first, count, LANES, (real*)&edge);
    return edge;
}

INLINE Complex read_whole_pairs(const global INPUT* run) {
#if INPUT_IS_SHORT
    // Two shifts part the samples of a pair, with no shuffle.
    typedef WIDE(int) __attribute__((aligned(2))) stored;
    const WIDE(int) pairs = *(const global stored*)run;
    return complex_of(TO_REALS(pairs << 16 >> 16), TO_REALS(pairs >> 16));
#else
    return unzip_pairs(read_whole_run(run), read_whole_run(run + LANES));
#endif
}

INLINE Complex read_pairs(const global INPUT* row, index_t first, index_t count, bool aligned) {
    if (first >= 0 && first + 2 * LANES <= count) return read_whole_pairs(looking_ahead(row + first));
    if (first <= -2 * LANES || first >= count) return zero();
    reals edge[2];
    read_edge(row, first, count, 2 * LANES, (real*)edge);
    return unzip_pairs(edge[0], edge[1]);
}

#endif
