// Complex arithmetic on runs.

typedef struct __attribute__((aligned(2 * sizeof(reals)))) {
    reals re, im;
} Complex;

INLINE Complex complex_of(reals re, reals im) {
    const Complex z = {re, im};
    return z;
}

INLINE Complex broadcast(real2 z) { return complex_of((reals)z.x, (reals)z.y); }
INLINE Complex zero(void) { return complex_of((reals)0, (reals)0); }
INLINE Complex add(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }
INLINE Complex subtract(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }
INLINE Complex scale(Complex z, reals factor) { return complex_of(z.re * factor, z.im * factor); }
INLINE Complex weigh(Complex z, Complex w) { return complex_of(z.re * w.re, z.im * w.im); }
INLINE Complex conjugate(Complex z) { return complex_of(z.re, -z.im); }
INLINE Complex times_minus_i(Complex z) { return complex_of(z.im, -z.re); }
INLINE Complex reverse(Complex z) { return complex_of(reverse_lanes(z.re), reverse_lanes(z.im)); }

INLINE Complex add_scaled(Complex a, Complex b, real factor) {
    return complex_of(a.re + b.re * factor, a.im + b.im * factor);
}

INLINE Complex multiply(Complex a, Complex b) {
    return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

#if LANES > 1
INLINE Complex unzip_pairs(reals a, reals b) { return complex_of(even_lanes(a, b), odd_lanes(a, b)); }

INLINE void transpose(Complex* rows) {
    reals re[LANES], im[LANES];
    EACH_LANE(row) re[row] = rows[row].re, im[row] = rows[row].im;
    transpose_lanes(re);
    transpose_lanes(im);
    EACH_LANE(row) rows[row] = complex_of(re[row], im[row]);
}
#endif

// Tables end in enough zeros for a run that starts at their size.
INLINE Complex interleaved_table(const global real* table, index_t first) {
#if LANES == 1
    return broadcast(((const global real2*)table)[first]);
#else
    const global unaligned_reals* pairs = (const global unaligned_reals*)(table + 2 * first);
    return unzip_pairs(pairs[0], pairs[1]);
#endif
}

// A table in the layout that loads fastest: interleaved for single numbers, and for vectors all real parts,
// TABLE_PADDING zeros, then all imaginary parts.
INLINE Complex run_table(const global real* table, index_t first, index_t size) {
#if LANES == 1
    return interleaved_table(table, first);
#else
    return complex_of(*(const global unaligned_reals*)(table + first),
                      *(const global unaligned_reals*)(table + size + TABLE_PADDING + first));
#endif
}
