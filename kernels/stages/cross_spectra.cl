// What scipy.signal.welch and scipy.signal.csd sum over frames.

#define CROSS_SPECTRA 4

// sums += abs(x) ** 2, abs(y) ** 2, (conj(x) * y).real, (conj(x) * y).imag
INLINE void add_cross_spectra(reals* sums, Complex x, Complex y) {
    sums[0] += x.x * x.x + x.y * x.y;
    sums[1] += y.x * y.x + y.y * y.y;
    sums[2] += x.x * y.x + x.y * y.y;
    sums[3] += x.x * y.y - x.y * y.x;
}

// Each of the spectra is a row of `bins`.
INLINE void write_cross_spectra(const Args* args, index_t first, const reals* sums, index_t bins) {
    UNROLL
    for (int i = 0; i < CROSS_SPECTRA; ++i)
        write_reals(args, output_from(args, (count_t)i * bins), first, sums[i], 0, bins);
}
