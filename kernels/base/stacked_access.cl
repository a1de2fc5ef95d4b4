// Access to tables and stored rows where each lane has a row of its own, with the rules of scalar_access.cl.
// The rows' numbers wait in local memory: vector i has number i of them all.

INLINE Complex interleaved_table(const global real* table, index_t i) {
    return complex_of((reals)table[2 * i], (reals)table[2 * i + 1]);
}
INLINE Complex native_table(const global real* table, index_t i, index_t size) {
    return complex_of((reals)table[i], (reals)table[size + TABLE_PADDING + i]);
}

// In the passes' own area, each point waits where its first butterfly will leave a result.
INLINE local reals* stacked_place(const Args* args, index_t i) {
    const bool reordered = args->stacked_input == (local reals*)args->workspace && FIRST_RADIX != TILE_SIZE;
    return args->stacked_input + (reordered ? 2 * args->digit_reversal[i >> 1] + (i & 1) : i);
}

// These two also ask for as much of the rows that follow. Spread over a pass, that overlaps with arithmetic.
INLINE reals stacked_number(const Args* args, index_t i) {
    prefetch_input(args, input_from(args, i * LANES));
    return *stacked_place(args, i);
}

INLINE void stack_number(const Args* args, index_t i, reals x) {
    if (!(NONTEMPORAL && args->rows.nontemporal)) prefetch_output(args, output_from(args, i * LANES));
    args->stacked_output[i] = x;
}

// A `row` other than the selected one is the imaginary half of a block.
INLINE reals read_reals(const Args* args, const global char* row, index_t i, index_t count) {
    if (i < 0 || i >= count) return (reals)0;
    return stacked_number(args, row == args->input ? i : args->shape.input_size + i);
}

INLINE Complex read_pairs(const Args* args, index_t i, index_t count, bool aligned) {
    if (i >= 0 && i + 1 < count) return complex_of(stacked_number(args, i), stacked_number(args, i + 1));
    return complex_of(read_reals(args, args->input, i, count), read_reals(args, args->input, i + 1, count));
}

INLINE void write_reals(const Args* args, global char* row, index_t i, reals x, index_t low, index_t high) {
    if (i >= low && i < high) stack_number(args, row == args->output ? i : args->shape.output_size + i, x);
}

INLINE void write_pairs(const Args* args, global char* row, index_t i, Complex z, index_t low, index_t high) {
    if (i >= low && i < high) stack_number(args, 2 * i, z.x), stack_number(args, 2 * i + 1, z.y);
}
