// Numbers. `reals` is one number in the group schedule and a SIMD vector in the serial one, so code written
// on it serves both. A "run" is the LANES consecutive values that one of them holds.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Literal arguments and unrolled loops fold these functions to straight code. PoCL ignores plain `inline`,
// and after a plain `unroll` it leaves arrays in memory.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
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
#define EACH_LANE(lane) \
    UNROLL              \
    for (int lane = 0; lane < LANES; ++lane)

INLINE real sum_lanes(reals x) {
    real sum = 0;
    EACH_LANE(lane) sum += LANE(x, lane);
    return sum;
}

// `x`, with the lane that holds position 0 taken from `origin`. Only a run's first lane can hold it.
INLINE reals patch_origin(reals x, index_t first, reals origin) {
    LANE(x, 0) = first == 0 ? LANE(origin, 0) : LANE(x, 0);
    return x;
}
