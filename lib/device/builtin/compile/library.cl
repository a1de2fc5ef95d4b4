// What an OpenCL driver's library would supply, as far as the serial schedule calls it. It begins each
// built-in program, whose LANES and REAL are known by then.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LIBRARY static inline __attribute__((always_inline))
#define VECTOR_OF(type, lanes) type __attribute__((ext_vector_type(lanes)))
typedef VECTOR_OF(REAL, LANES) library_reals;
typedef VECTOR_OF(float, LANES) library_floats;
typedef VECTOR_OF(int, LANES) library_ints;
typedef VECTOR_OF(short, LANES) __attribute__((aligned(2))) library_halves;

#define get_local_id(dimension) 0

#define convert_float4(x) __builtin_convertvector(x, float4)
#define convert_float8(x) __builtin_convertvector(x, float8)
#define convert_float16(x) __builtin_convertvector(x, float16)
#define convert_double4(x) __builtin_convertvector(x, double4)
#define convert_double8(x) __builtin_convertvector(x, double8)

#if REAL_IS_DOUBLE
#define FROM_C(function) __builtin_##function
#else
#define FROM_C(function) __builtin_##function##f
#endif

#define sqrt sqrt_lanes
#define log2 log2_lanes
#define atan2 atan2_lanes

// The compiler joins these into one instruction.
LIBRARY library_reals sqrt(library_reals x) {
#pragma clang loop unroll(full)
    for (int lane = 0; lane < LANES; ++lane) x[lane] = FROM_C(sqrt)(x[lane]);
    return x;
}

static __attribute__((noinline)) library_reals log2(library_reals x) {
    for (int lane = 0; lane < LANES; ++lane) x[lane] = FROM_C(log2)(x[lane]);
    return x;
}

// The C library would take ten times as long as the transform. Symmetries bring the angle within pi / 8 of 0,
// where the series t - t^3 / 3 + t^5 / 5... is short. Neither argument may be -0.
static __attribute__((noinline)) library_reals atan2(library_reals y, library_reals x) {
    const REAL pi = M_PI;
    const library_reals across = x < 0 ? -x : x, up = y < 0 ? -y : y;
    const library_reals small = up > across ? across : up, large = up > across ? up : across;
    const library_reals ratio = small / (large == 0 ? (library_reals)1 : large);
    const library_reals t = ratio > 0.4142f ? (ratio - 1) / (ratio + 1) : ratio;
    library_reals sum = 0;
#pragma clang loop unroll(full)
    for (int n = REAL_IS_DOUBLE ? 41 : 17; n > 0; n -= 2) sum = (REAL)1 / n - sum * (t * t);
    library_reals angle = ratio > 0.4142f ? pi / 4 + t * sum : t * sum;
    angle = up > across ? pi / 2 - angle : angle;
    angle = x < 0 ? pi - angle : angle;
    return y < 0 ? -angle : angle;
}

// f16 by its bits, since SSE2 has no instruction for it, and compilers disagree on the function to call.
// Its fraction is 13 bits shorter than f32's, and its exponent's bias is 112 less.
LIBRARY library_floats from_halves(library_halves halves) {
    const library_ints bits = __builtin_convertvector(halves, library_ints), size = (bits & 0x7fff) << 13;
    const library_ints finite =
        __builtin_astype(__builtin_astype(size, library_floats) * 0x1p112f, library_ints);
    return __builtin_astype((size >= 0x7c00 << 13 ? size | 0x7f800000 : finite) | bits >> 15 << 31,
                            library_floats);
}

// To the nearest, and a tie to the even one.
LIBRARY library_halves to_halves(library_floats x) {
    const library_ints bits = __builtin_astype(x, library_ints), size = bits & 0x7fffffff;
    const library_ints normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    // The last bit of 0.5 is worth the smallest f16.
    const library_ints subnormal =
        __builtin_astype(__builtin_astype(size, library_floats) + 0.5f, library_ints) - as_int(0.5f);
    const library_ints number = size < 113 << 23  ? subnormal
                                : normal < 0x7c00 ? normal
                                                  : (library_ints)0x7c00;
    return __builtin_convertvector((size > 0x7f800000 ? (library_ints)0x7e00 : number) | bits >> 31 << 15,
                                   library_halves);
}

#define vload_half(i, row) from_halves(((const global short*)(row))[i]).s0
#define vstore_half_rte(x, i, row) (((global short*)(row))[i] = to_halves(x).s0)
#define vload_halves(zero, place) from_halves(*(const library_halves*)(place))
#define vstore_halves(x, zero, place) (*(global library_halves*)(place) = to_halves(x))
#define vload_half4 vload_halves
#define vload_half8 vload_halves
#define vload_half16 vload_halves
#define vstore_half4_rte vstore_halves
#define vstore_half8_rte vstore_halves
#define vstore_half16_rte vstore_halves
