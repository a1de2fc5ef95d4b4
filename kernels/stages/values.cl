// The real value that is stored of a bin, and its logarithm.

#if REAL_IS_DOUBLE
#define BITS long
#else
#define BITS int
#endif

// np.abs. The squares could overflow or vanish, so z is measured in a unit near its size: one of four powers
// of two, picked by the top two bits of the larger exponent. That is exact, and much cheaper than hypot.
INLINE reals magnitude(Complex z) {
    const BITS top = (BITS)3 << (8 * sizeof(real) - 3), one = JOIN(as_, BITS)((real)1);
    const WIDE(BITS) x = AS(BITS)(z.x) & top, y = AS(BITS)(z.y) & top, unit = (x > y ? x : y) | top / 6;
    z = scale(z, AS(REAL)(2 * one - unit));
    return sqrt(z.x * z.x + z.y * z.y) * AS(REAL)(unit);
}

INLINE reals measure(const Args* args, Complex z) {
    if (VALUE == VALUE_POWER) return z.x * z.x + z.y * z.y;
    if (POWER_OFFSET) return sqrt(z.x * z.x + z.y * z.y + args->power_offset);
    if (VALUE == VALUE_MAGNITUDE) return magnitude(z);
    // np.angle. Adding 0 turns -0 into 0, so that a negative real bin has the phase pi.
    if (VALUE == VALUE_PHASE) return atan2(z.y + 0, z.x + 0);
    return z.x;
}

// np.log2(np.maximum(x, least)). NaN and infinity must come through, for the host's check for overflow.
INLINE reals floored_log2(reals x, real least) {
    const reals floored = x < least ? (reals)least : x;
#if REAL_IS_DOUBLE
    return log2(floored);
#elif SERIAL
    // CPU runtimes call a library for this. With x = m 2^e and m near 1, ln m = 2 atanh((m - 1) / (m + 1)).
    const WIDE(int) bits = AS(int)(floored), exponent = (bits - 0x3f3504f3) >> 23;
    const reals m = AS(float)(bits - (exponent << 23)), s = (m - 1) / (m + 1), square = s * s;
    const reals series = 2.88539008f + square * (0.961796694f + square * (0.577078016f + square * 0.4329f));
    return x < INFINITY ? TO_REALS(exponent) + s * series : x;
#elif defined(__NV_CL_C_VERSION)
    // Two instructions. NVIDIA's NaN is the largest int, and native_log2 would check that x is normal.
    __asm__("lg2.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(as_float(max(as_int(x), as_int(least)))));
    return x;
#else
    return native_log2(floored);
#endif
}

// The maximum keeps a NaN, as np.maximum does.
INLINE reals pooled(const Args* args, reals a, reals b) {
    if (args->rows.maximum) return a > b || a != a ? a : b;
    return a + b;
}

INLINE reals compress(const Args* args, reals x) {
    if (LOG_OFFSET) x += args->log_offset;
    return LOGARITHM ? args->log_factor * floored_log2(x, args->log_floor) : x;
}
