// Numbers. `reals` is a vector of LANES consecutive values: SIMD in the serial schedule, and a single number
// in the group schedule. So code that is written on it serves both. With STACKED it is one value of LANES
// rows.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

// Literal arguments and unrolled loops fold these functions to straight code. PoCL ignores plain `inline`,
// and after a plain `unroll` it leaves arrays in memory.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable)")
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

#if SERIAL
#define WIDE(name) JOIN(name, LANES)
#define LANE(vector, lane) ((real*)&(vector))[lane]
#define SYNCHRONIZE() (void)0
#else
#define WIDE(name) name
#define LANE(vector, lane) (vector)
#define SYNCHRONIZE() barrier(CLK_LOCAL_MEM_FENCE)
#endif
typedef WIDE(REAL) reals;
#define VECTOR_POINTS (STACKED ? 1 : LANES)  // consecutive points of a row in a vector

// The real parts are x, and the imaginary parts y. Mesa 25.0 miscompiles a struct of two single numbers, and
// a pointer to a lane; NVIDIA's compiler orders the instructions better for the struct.
#if SERIAL || defined(__NV_CL_C_VERSION)
typedef struct __attribute__((aligned(2 * sizeof(reals)))) {
    reals x, y;
} Complex;
INLINE Complex complex_of(reals x, reals y) { return (Complex){x, y}; }
#else
typedef real2 Complex;
INLINE Complex complex_of(reals x, reals y) { return (real2)(x, y); }
#endif

typedef reals __attribute__((aligned(sizeof(real)))) unaligned_reals;
#define TO_REALS JOIN(convert_, WIDE(REAL))
#define AS(type) JOIN(as_, WIDE(type))

#define EACH_LANE(lane) \
    UNROLL              \
    for (int lane = 0; lane < LANES; ++lane)

INLINE real sum_lanes(reals x) {
    real sum = 0;
    EACH_LANE(lane) sum += LANE(x, lane);
    return sum;
}

// `x` is the vector from position `first`. If it holds position 0, that value is taken from `origin`.
INLINE reals patch_origin(reals x, index_t first, reals origin) {
    if (STACKED) return first == 0 ? origin : x;
    LANE(x, 0) = first == 0 ? LANE(origin, 0) : LANE(x, 0);
    return x;
}
