// A real signal of even length n is transformed as n / 2 complex points, x[0::2] + 1j * x[1::2]. Points k and
// n / 2 - k of that transform give the same bins of np.fft.rfft(x), times 2, which the scale makes up for.

// The start of the vector that holds the mirror images of the vector from k.
INLINE index_t mirror_of(const Args* args, index_t k) { return args->shape.points - k - (VECTOR_POINTS - 1); }

// The bins below this and their mirror images are the whole spectrum.
INLINE index_t lower_bins(const Args* args) { return args->shape.points / 2 + 1; }

// Stores bins, and for np.fft.fft of a real signal also their conjugates at the negative frequencies.
INLINE void store_bins(const Args* args, index_t first, Complex z, index_t low, index_t high) {
    store_vector(args, first, z, low, high);
    if (!STORE_MIRRORED) return;
    const index_t n = 2 * args->shape.points;
    store_vector(args, n - first - (VECTOR_POINTS - 1), reverse(conjugate(z)), GREATER(n - high, n / 2) + 1,
                 LESSER(n - low + 1, n));
}

// The bins from k, and those from `mirror_of(k)`.
typedef struct {
    Complex lower, upper;
} Untangled;

// `z` is the vector from k, and `far` the one from `mirror_of(k)`. Point n / 2 is point 0 again.
INLINE Untangled untangle(const Args* args, index_t k, Complex z, Complex far) {
    Complex mirror = reverse(far);
    mirror = complex_of(patch_origin(mirror.x, k, z.x), -patch_origin(mirror.y, k, z.y));
    // The transforms of the even and the odd samples, joined by a butterfly of radix 2.
    const Complex even = add(z, mirror);
    const Complex odd =
        multiply(times_minus_i(subtract(z, mirror)), native_table(args->real_twiddles, k, lower_bins(args)));
    return (Untangled){add(even, odd), reverse(conjugate(subtract(even, odd)))};
}

INLINE void store_untangled(const Args* args, index_t k, Complex z, Complex far) {
    const Untangled bins = untangle(args, k, z, far);
    store_bins(args, k, bins.lower, 0, lower_bins(args));
    store_bins(args, mirror_of(args, k), bins.upper, lower_bins(args), args->shape.points + 1);
}
