// Numbers. `reals` is one number in the group schedule and a SIMD vector in the serial one, so code written
// on it serves both. A "run" is the LANES consecutive values that one of them holds.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Literal arguments and unrolled loops fold these functions to straight code. PoCL ignores plain `inline`.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

typedef INDEX index_t;
typedef long count_t;
typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;

#if LANES == 1
#define WIDE(name) name
#define SYNCHRONIZE() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define WIDE(name) JOIN(name, LANES)
#define SYNCHRONIZE() (void)0
#endif
typedef WIDE(REAL) reals;
typedef reals __attribute__((aligned(sizeof(real)))) unaligned_reals;

#define LANE(vector, lane) ((real*)&(vector))[lane]
#define EACH_LANE(lane) UNROLL for (int lane = 0; lane < LANES; ++lane)

INLINE reals reverse_lanes(reals x) {
    reals reversed;
    EACH_LANE(lane) LANE(reversed, lane) = LANE(x, LANES - 1 - lane);
    return reversed;
}

INLINE real sum_lanes(reals x) {
    real sum = 0;
    EACH_LANE(lane) sum += LANE(x, lane);
    return sum;
}

// `x`, with the lane that holds position 0 taken from `origin`. Only a run's first lane can hold it.
INLINE reals patch_origin(reals x, const index_t first, reals origin) {
    LANE(x, 0) = first == 0 ? LANE(origin, 0) : LANE(x, 0);
    return x;
}

#if LANES > 1
// Lanes 0, 2, 4... of a and then of b, for parity 0; the odd ones for parity 1.
INLINE reals unzip(reals a, reals b, const int parity) {
    reals picked;
    EACH_LANE(lane) {
        const int from = 2 * lane + parity;
        LANE(picked, lane) = from < LANES ? LANE(a, from) : LANE(b, from - LANES);
    }
    return picked;
}

// Alternates between a and b within each block of `width` lanes, taking the lower or upper half of the block
// in units of `unit` lanes. Each such shuffle within 16 bytes, or of whole halves, is one instruction.
INLINE reals zip(reals a, reals b, const int width, const int unit, const int upper) {
    reals zipped;
    EACH_LANE(lane) {
        const int place = lane % width / unit;
        const int from = lane / width * width + upper * width / 2 + place / 2 * unit + lane % unit;
        LANE(zipped, lane) = place % 2 == 0 ? LANE(a, from) : LANE(b, from);
    }
    return zipped;
}

INLINE void zip_rows(reals* rows, const int distance, const int width, const int unit) {
    if (distance >= LANES) return;
    EACH_LANE(row) {
        if ((row & distance) != 0) continue;
        const reals a = rows[row], b = rows[row + distance];
        rows[row] = zip(a, b, width, unit, 0);
        rows[row + distance] = zip(a, b, width, unit, 1);
    }
}

// Transposes LANES x LANES numbers: first the squares of 16 bytes, then ever larger squares of those.
INLINE void transpose_lanes(reals* rows) {
    const int square = 16 / sizeof(real);
    if (square == 4) zip_rows(rows, 2, 4, 1);
    zip_rows(rows, 1, square, 1);
    if (square == 2) zip_rows(rows, 2, 4, 2);
    zip_rows(rows, 4, 8, 4);
    zip_rows(rows, 8, 16, 8);
}
#endif
