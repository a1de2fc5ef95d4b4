// The serial schedule's access to tables and stored rows, with the rules of scalar_access.cl.

INLINE Complex interleaved_table(const global real* table, index_t first) {
    const global unaligned_reals* pairs = (const global unaligned_reals*)(table + 2 * first);
    return unzip_pairs(pairs[0], pairs[1]);
}

// A table in the layout that loads fastest: here all real parts, TABLE_PADDING zeros, all imaginary parts.
INLINE Complex native_table(const global real* table, index_t first, index_t size) {
    return complex_of(*(const global unaligned_reals*)(table + first),
                      *(const global unaligned_reals*)(table + size + TABLE_PADDING + first));
}

INLINE reals read_reals(const Args* args, const global char* row, index_t first, index_t count) {
    return read_consecutive(args, row, first, count);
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

INLINE Complex read_pairs(const Args* args, index_t first, index_t count, bool aligned) {
    const Bounds bounds = bounds_of(args, args->input, count);
    if (first >= bounds.low && first + 2 * LANES <= bounds.high) {
        const global char* place = input_from(args, first);
        prefetch_input(args, place);
        if (INPUT_TYPE == S16 || INPUT_BYTES == 1) return read_integer_pairs(args, place);
        if (sizeof(Complex) > CACHE_LINE_BYTES) prefetch_input(args, place + CACHE_LINE_BYTES);
        return unzip_pairs(read_vector(args, place), read_vector(args, place + LANES * INPUT_BYTES));
    }
    if (first + 2 * LANES <= bounds.low || first >= bounds.high) return zero();
    reals edge[2];
    read_edge(INPUT_TYPE, INPUT_ZERO, args->input, first, bounds.low, bounds.high, 2 * LANES, (real*)edge);
    return unzip_pairs(edge[0], edge[1]);
}

INLINE void write_reals(const Args* args, global char* row, index_t first, reals x, index_t low,
                        index_t high) {
    write_consecutive(args, row, first, x, low, high);
}

// What `write_reals` has left in the output row, which is not f16.
INLINE reals written_reals(const Args* args, index_t first, index_t low, index_t high) {
    if (first >= low && first + LANES <= high)
        return *(const global unaligned_reals*)((const global real*)args->output + first);
    if (first + LANES <= low || first >= high) return (reals)0;
    reals edge;
    read_edge(REAL_IS_DOUBLE ? F64 : F32, 0, args->output, first, low, high, LANES, (real*)&edge);
    return edge;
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
    } else if (bypasses_cache(args, place, sizeof(Complex))) {
        write_past_cache((global reals*)place, lower);
        write_past_cache((global reals*)place + 1, upper);
    } else {
        prefetch_output(args, place);
        if (sizeof(Complex) > CACHE_LINE_BYTES) prefetch_output(args, place + CACHE_LINE_BYTES);
        write_vector(args, place, lower);
        write_vector(args, place + LANES * OUTPUT_BYTES, upper);
    }
}
