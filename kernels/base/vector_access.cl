// The serial schedule's access to tables and stored rows, with the rules of scalar_access.cl.

typedef WIDE(char) __attribute__((aligned(1))) unaligned_chars;
typedef WIDE(uchar) __attribute__((aligned(1))) unaligned_uchars;
typedef WIDE(short) __attribute__((aligned(1))) unaligned_shorts;
typedef WIDE(int) __attribute__((aligned(2))) unaligned_ints;
typedef WIDE(float) __attribute__((aligned(4))) unaligned_floats;

INLINE Complex interleaved_table(const global real* table, index_t first) {
    const global unaligned_reals* pairs = (const global unaligned_reals*)(table + 2 * first);
    return unzip_pairs(pairs[0], pairs[1]);
}

// A table in the layout that loads fastest: here all real parts, TABLE_PADDING zeros, all imaginary parts.
INLINE Complex native_table(const global real* table, index_t first, index_t size) {
    return complex_of(*(const global unaligned_reals*)(table + first),
                      *(const global unaligned_reals*)(table + size + TABLE_PADDING + first));
}

INLINE reals read_vector(const Args* args, const global char* place) {
    if (INPUT_TYPE == F32) return TO_REALS(*(const global unaligned_floats*)place);
    if (INPUT_TYPE == S8) return TO_REALS(*(const global unaligned_chars*)place);
    if (INPUT_TYPE == U8) return TO_REALS(*(const global unaligned_uchars*)place) - INPUT_ZERO;
    if (INPUT_TYPE != S16 && INPUT_TYPE != F16) return *(const global unaligned_reals*)place;
    // Halves go through a register, since PoCL 7 takes a vector of them in memory to be aligned.
    const WIDE(short) bits = *(const global unaligned_shorts*)place;
    return INPUT_TYPE == S16 ? TO_REALS(bits) : TO_REALS(WIDE(vload_half)(0, (const half*)&bits));
}

// Shifts part the two integers of a pair, with no shuffle.
INLINE Complex read_integer_pairs(const Args* args, const global char* place) {
    if (INPUT_TYPE == S16) {
        const WIDE(int) pairs = *(const global unaligned_ints*)place;
        return complex_of(TO_REALS(pairs << 16 >> 16), TO_REALS(pairs >> 16));
    }
    const WIDE(int) pairs = __builtin_convertvector(*(const global unaligned_shorts*)place, WIDE(int));
    if (INPUT_TYPE == S8) return complex_of(TO_REALS(pairs << 24 >> 24), TO_REALS(pairs >> 8));
    return complex_of(TO_REALS(pairs & 255) - INPUT_ZERO, TO_REALS(pairs >> 8 & 255) - INPUT_ZERO);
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

// Also asks for the same place in the next tile's input: the processor sees no pattern in a butterfly's
// reads.
INLINE const global char* prefetching(const Args* args, const global char* place) {
#if CACHE_HINTS
    if (PREFETCH_BYTES) __builtin_prefetch((const void*)((size_t)place + PREFETCH_BYTES), 0, 2);
#endif
    return place;
}

INLINE reals read_reals(const Args* args, const global char* row, index_t first, index_t count) {
    const Bounds bounds = bounds_of(args, row, count);
    if (first >= bounds.low && first + LANES <= bounds.high)
        return read_vector(args, prefetching(args, row + first * INPUT_BYTES));
    if (first + LANES <= bounds.low || first >= bounds.high) return (reals)0;
    reals edge;
    read_edge(INPUT_TYPE, INPUT_ZERO, row, first, bounds.low, bounds.high, LANES, (real*)&edge);
    return edge;
}

INLINE Complex read_pairs(const Args* args, index_t first, index_t count, bool aligned) {
    const Bounds bounds = bounds_of(args, args->input, count);
    if (first >= bounds.low && first + 2 * LANES <= bounds.high) {
        const global char* place = prefetching(args, input_from(args, first));
        if (INPUT_TYPE == S16 || INPUT_BYTES == 1) return read_integer_pairs(args, place);
        return unzip_pairs(read_vector(args, place), read_vector(args, place + LANES * INPUT_BYTES));
    }
    if (first + 2 * LANES <= bounds.low || first >= bounds.high) return zero();
    reals edge[2];
    read_edge(INPUT_TYPE, INPUT_ZERO, args->input, first, bounds.low, bounds.high, 2 * LANES, (real*)edge);
    return unzip_pairs(edge[0], edge[1]);
}

INLINE void write_vector(const Args* args, global char* place, reals x) {
    if (OUTPUT_IS_HALF) JOIN(WIDE(vstore_half), _rte)(WIDE(convert_float)(x), 0, (global half*)place);
    if (!OUTPUT_IS_HALF) *(global unaligned_reals*)place = x;
}

INLINE void write_reals(const Args* args, global char* row, index_t first, reals x, index_t low,
                        index_t high) {
    if (first >= low && first + LANES <= high) {
        write_vector(args, row + first * OUTPUT_BYTES, x);
    } else if (first + LANES > low && first < high) {
        const reals edge = x;
        write_edge(OUTPUT_IS_HALF, row, first, (const real*)&edge, GREATER(first, low),
                   LESSER(first + LANES, high));
    }
}

INLINE void write_pairs(const Args* args, global char* row, index_t first, Complex z, index_t low,
                        index_t high) {
    const reals lower = zip_lower(z.x, z.y), upper = zip_upper(z.x, z.y);
    global char* place = row + 2 * first * OUTPUT_BYTES;
    if (first < low || first + LANES > high) {
        if (first + LANES <= low || first >= high) return;
        const reals edge[2] = {lower, upper};
        write_edge(OUTPUT_IS_HALF, row, 2 * first, (const real*)edge, 2 * GREATER(first, low),
                   2 * LESSER(first + LANES, high));
#if CACHE_HINTS
    } else if (NONTEMPORAL && args->rows.nontemporal && (size_t)place % sizeof(Complex) == 0) {
        // Whole lines that go straight to memory are not read first, which saves a third of the traffic.
        __builtin_nontemporal_store(lower, (global reals*)place);
        __builtin_nontemporal_store(upper, (global reals*)place + 1);
#endif
    } else {
        write_vector(args, place, lower);
        write_vector(args, place + LANES * OUTPUT_BYTES, upper);
    }
}
