// A real signal of even length n is transformed as n / 2 complex points: even samples real, odd ones
// imaginary. This recovers np.fft.rfft from that, times 2, which the scale makes up for.

typedef struct {
    Complex lower, upper;  // the run of bins from k, and the run that ends at n / 2 - k
} BinPairs;

INLINE index_t mirror_of(const Job* job, index_t k) { return job->shape.points - k - (LANES - 1); }

// The bins of k below this cover the spectrum.
INLINE index_t lower_bins(const Job* job) { return job->shape.points / 2 + 1; }

// `z` is the run from k and `far` the one from `mirror_of(k)`. Point n / 2 is point 0 again, so it is not
// read.
INLINE BinPairs untangle(const Job* job, index_t k, Complex z, Complex far) {
    Complex mirror = reverse(far);
    mirror = complex_of(patch_origin(mirror.re, k, z.re), -patch_origin(mirror.im, k, z.im));
    const Complex even = add(z, mirror), odd = times_minus_i(subtract(z, mirror));
    const Complex turned = multiply(odd, run_table(job->halves, k, lower_bins(job)));
    const BinPairs pairs = {add(even, turned), reverse(conjugate(subtract(even, turned)))};
    return pairs;
}

// Stores bins, and for np.fft.fft of a real signal also their conjugates at the negative frequencies.
INLINE void store_bins(const Job* job, index_t first, Complex z, index_t low, index_t high) {
    store_run(job, first, z, low, high);
#if STORE_MIRRORED
    const index_t n = 2 * job->shape.points;
    store_run(job, n - first - (LANES - 1), reverse(conjugate(z)), GREATER(n - high, n / 2) + 1,
              LESSER(n - low + 1, n));
#endif
}

INLINE void store_untangled(const Job* job, index_t k, Complex z, Complex far) {
    const BinPairs pairs = untangle(job, k, z, far);
    store_bins(job, k, pairs.lower, 0, lower_bins(job));
    store_bins(job, mirror_of(job, k), pairs.upper, lower_bins(job), job->shape.points + 1);
}
