// The store stage: from the transform's result to a stored row.

INLINE reals binary_logarithm(reals x) {
#if REAL_IS_DOUBLE
    return log2(x);
#elif LANES == 1 && defined(__NV_CL_C_VERSION)
    // The floor keeps x normal, which native_log2 spends three more instructions to find out.
    real logarithm;
    __asm__("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(x));
    return logarithm;
#elif LANES == 1
    return native_log2(x);
#else
    // CPU runtimes call a library for this. With x = m 2^e and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
    const WIDE(int) bits = JOIN(as_, WIDE(int))(x), exponent = (bits - 0x3f3504f3) >> 23;
    const reals m = JOIN(as_, WIDE(float))(bits - (exponent << 23));
    const reals s = (m - 1) / (m + 1), square = s * s;
    const reals series = 2.88539008f + square * (0.961796694f + square * (0.577078016f + square * 0.4329f));
    return x < INFINITY ? TO_REALS(exponent) + s * series : x;
#endif
}

// np.maximum(x, least), which keeps a NaN where fmax would hide it from the host's check for overflow.
INLINE reals at_least(reals x, real least) {
#if LANES == 1 && !REAL_IS_DOUBLE && defined(__NV_CL_C_VERSION)
    // One instruction: NVIDIA's arithmetic gives a NaN the bits of the largest int.
    return as_float(max(as_int(x), as_int(least)));
#else
    return x < least ? (reals)least : x;
#endif
}

INLINE reals compress(const Job* job, reals x) {
    return LOGARITHM ? job->log_factor * binary_logarithm(at_least(x, job->log_floor)) : x;
}

#if REAL_IS_DOUBLE
#define BITS long
#else
#define BITS int
#endif

// np.abs. The squares could overflow or vanish, so z is measured in a unit near its size: one of four powers
// of two, picked by the top two bits of the larger exponent. That is exact, and much cheaper than hypot.
INLINE reals magnitude(Complex z) {
    const BITS top = (BITS)3 << (8 * sizeof(real) - 3), one = JOIN(as_, BITS)((real)1);
    const WIDE(BITS) re = JOIN(as_, WIDE(BITS))(z.re) & top, im = JOIN(as_, WIDE(BITS))(z.im) & top;
    const WIDE(BITS) unit = (re > im ? re : im) | top / 6;
    z = scale(z, JOIN(as_, WIDE(REAL))(2 * one - unit));
    return sqrt(z.re * z.re + z.im * z.im) * JOIN(as_, WIDE(REAL))(unit);
}

INLINE reals measure(Complex z) {
#if VALUE_POWER
    return z.re * z.re + z.im * z.im;
#elif VALUE_MAGNITUDE
    return magnitude(z);
#elif VALUE_PHASE
    // Adding 0 turns -0 into 0, so that a negative real bin has the phase pi, as in NumPy.
    return atan2(z.im + 0, z.re + 0);
#else
    return z.re;
#endif
}

INLINE Complex normalize(const Job* job, Complex z) {
    if (STORE_CONJUGATED) z = conjugate(z);
    return SCALED ? scale(z, (reals)job->scale) : z;
}

// With real output, `z.re` is the finished value.
INLINE void write_values(const Job* job, index_t first, Complex z, index_t low, index_t high) {
#if STORE_PACKED || (OUTPUT_IS_COMPLEX && !OUTPUT_IS_BLOCK)
    write_pairs(job->output, first, z, low, high, job->extent.streams);
#else
    write_reals(job->output, first, z.re, low, high);
    if (OUTPUT_IS_BLOCK) write_reals(job->output + job->shape.output_size, first, z.im, low, high);
#endif
}

// Stores the run from `first`, as far as it falls within [low, high).
INLINE void store_run(const Job* job, index_t first, Complex z, index_t low, index_t high) {
    z = normalize(job, z);
    if (!OUTPUT_IS_COMPLEX && !STORE_PACKED) z.re = compress(job, measure(z));
#if STORE_ROTATED
    const index_t ahead = job->shape.output_rotation, size = job->shape.output_size, back = ahead - size;
    write_values(job, first + ahead, z, low + ahead, LESSER(high + ahead, size));
    write_values(job, first + back, z, GREATER(low + back, 0), high + back);
#else
    write_values(job, first, z, low, high);
#endif
}

// How many points of the sequence reach the output: a real signal of odd length keeps only half.
INLINE index_t stored_points(const Job* job) { return LESSER(job->shape.points, job->shape.output_size); }

// The last step of Bluestein's algorithm, where there is one.
INLINE Complex unchirp(const Job* job, index_t point, Complex z) {
    return STORE_CHIRP ? times_chirp(job, point, conjugate(z)) : z;
}
