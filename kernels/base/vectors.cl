// Vectors of consecutive numbers in global memory, for the serial schedule.

typedef WIDE(char) __attribute__((aligned(1))) unaligned_chars;
typedef WIDE(uchar) __attribute__((aligned(1))) unaligned_uchars;
typedef WIDE(short) __attribute__((aligned(1))) unaligned_shorts;
typedef WIDE(int) __attribute__((aligned(2))) unaligned_ints;
typedef WIDE(float) __attribute__((aligned(4))) unaligned_floats;

INLINE reals read_vector(const Args* args, const global char* place) {
    if (INPUT_TYPE == F32) return TO_REALS(*(const global unaligned_floats*)place);
    if (INPUT_TYPE == S8) return TO_REALS(*(const global unaligned_chars*)place);
    if (INPUT_TYPE == U8) return TO_REALS(*(const global unaligned_uchars*)place) - INPUT_ZERO;
    if (INPUT_TYPE != S16 && INPUT_TYPE != F16) return *(const global unaligned_reals*)place;
    // Halves go through a register, since PoCL 7 takes a vector of them in memory to be aligned.
    const WIDE(short) bits = *(const global unaligned_shorts*)place;
    return INPUT_TYPE == S16 ? TO_REALS(bits) : TO_REALS(WIDE(vload_half)(0, (const half*)&bits));
}

// The edges are out of line, so that the rare case does not bloat every butterfly.
static __attribute__((noinline, cold)) void read_edge(int type, real zero, const global char* row,
                                                      index_t first, index_t low, index_t high, int numbers,
                                                      real* into) {
    for (int i = 0; i < numbers; ++i)
        into[i] = first + i >= low && first + i < high ? read_number(type, zero, row, first + i) : 0;
}

static __attribute__((noinline, cold)) void write_edge(bool in_f16, global char* row, index_t first,
                                                       const real* numbers, index_t low, index_t high) {
    for (index_t i = low; i < high; ++i) write_number(in_f16, row, i, numbers[i - first]);
}

INLINE void prefetch_line(const global char* place, count_t distance) {
#if CACHE_HINTS
    if (distance != 0) __builtin_prefetch((const void*)((size_t)place + distance), 0, 2);
#endif
}

// These ask for the same place in a later tile: the processor sees no pattern in a butterfly's accesses, and
// must fetch a line before it can write a part of it.
INLINE void prefetch_input(const Args* args, const global char* place) {
    prefetch_line(place, PREFETCH_BYTES);
}
INLINE void prefetch_output(const Args* args, const global char* place) {
    prefetch_line(place, OUTPUT_PREFETCH_BYTES);
}

INLINE reals read_consecutive(const Args* args, const global char* row, index_t first, index_t count) {
    const Bounds bounds = bounds_of(args, row, count);
    if (first >= bounds.low && first + LANES <= bounds.high) {
        prefetch_input(args, row + first * INPUT_BYTES);
        return read_vector(args, row + first * INPUT_BYTES);
    }
    if (first + LANES <= bounds.low || first >= bounds.high) return (reals)0;
    reals edge;
    read_edge(INPUT_TYPE, INPUT_ZERO, row, first, bounds.low, bounds.high, LANES, (real*)&edge);
    return edge;
}

INLINE void write_vector(const Args* args, global char* place, reals x) {
    if (OUTPUT_IS_HALF) JOIN(WIDE(vstore_half), _rte)(WIDE(convert_float)(x), 0, (global half*)place);
    if (!OUTPUT_IS_HALF) *(global unaligned_reals*)place = x;
}

INLINE void write_consecutive(const Args* args, global char* row, index_t first, reals x, index_t low,
                              index_t high) {
    if (first >= low && first + LANES <= high) {
        prefetch_output(args, row + first * OUTPUT_BYTES);
        write_vector(args, row + first * OUTPUT_BYTES, x);
    } else if (first + LANES > low && first < high) {
        const reals edge = x;
        write_edge(OUTPUT_IS_HALF, row, first, (const real*)&edge, GREATER(first, low),
                   LESSER(first + LANES, high));
    }
}

// Whole lines that go straight to memory are not read first, which saves a third of the traffic.
INLINE bool bypasses_cache(const Args* args, const global char* place, int alignment) {
    return NONTEMPORAL && args->rows.nontemporal && (size_t)place % alignment == 0;
}

INLINE void write_past_cache(global reals* place, reals x) {
#if CACHE_HINTS
    __builtin_nontemporal_store(x, place);
#endif
}
