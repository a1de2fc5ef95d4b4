// The group schedule's access to tables and stored rows. What lies outside a row's first `count` numbers
// reads as zero, and only what falls within [low, high) is written.

INLINE Complex reverse(Complex z) { return z; }
INLINE real2 pair_of(Complex z) { return (real2)(z.x, z.y); }

INLINE Complex interleaved_table(const global real* table, index_t i) {
    return broadcast(((const global real2*)table)[i]);
}
INLINE Complex native_table(const global real* table, index_t i, index_t size) {
    return interleaved_table(table, i);
}

INLINE reals read_reals(const Args* args, const global char* row, index_t i, index_t count) {
    const Bounds bounds = bounds_of(args, row, count);
    return i >= bounds.low && i < bounds.high ? read_number(INPUT_TYPE, INPUT_ZERO, row, i) : 0;
}

INLINE Complex read_pairs(const Args* args, index_t i, index_t count, bool aligned) {
    const global char* row = args->input;
    if (!aligned || count % 2 != 0 || is_padded(args))
        return complex_of(read_reals(args, row, i, count), read_reals(args, row, i + 1, count));
    if (i < 0 || i >= count) return zero();
#define TO_PAIR(pair) broadcast(JOIN(convert_, JOIN(REAL, 2))(pair))
    if (INPUT_TYPE == S8) return TO_PAIR(*(const global char2*)(row + i));
    if (INPUT_TYPE == U8) return subtract(TO_PAIR(*(const global uchar2*)(row + i)), broadcast(INPUT_ZERO));
    if (INPUT_TYPE == S16) return TO_PAIR(*(const global short2*)((const global short*)row + i));
    if (INPUT_TYPE == F32) return TO_PAIR(*(const global float2*)((const global float*)row + i));
    if (INPUT_TYPE != F16) return broadcast(*(const global real2*)((const global real*)row + i));
    const uint bits = *(const global uint*)((const global short*)row + i);
    return TO_PAIR(vload_half2(0, (const half*)&bits));
}

INLINE void write_reals(const Args* args, global char* row, index_t i, reals x, index_t low, index_t high) {
    if (i >= low && i < high) write_number(OUTPUT_IS_HALF, row, i, x);
}

INLINE void write_pairs(const Args* args, global char* row, index_t i, Complex z, index_t low, index_t high) {
    if (i < low || i >= high) return;
    if (OUTPUT_IS_HALF) {
        uint bits;
        vstore_half2_rte((float2)(z.x, z.y), 0, (half*)&bits);
        ((global uint*)row)[i] = bits;
    } else {
        ((global real2*)row)[i] = pair_of(z);
    }
}
