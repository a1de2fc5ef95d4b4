// The load stage: from a stored row to the complex sequence that the transform takes.

INLINE Complex read_stored(const Job* job, index_t first, index_t count) {
#if !INPUT_IS_COMPLEX
    return complex_of(read_reals(job->input, first, count), (reals)0);
#elif INPUT_IS_BLOCK
    return complex_of(read_reals(job->input, first, count),
                      read_reals(job->input + job->shape.input_size, first, count));
#else
    return read_pairs(job->input, 2 * first, 2 * count, true);
#endif
}

// The row from `first` on, unshifted, cropped and padded with zeros.
INLINE Complex read_values(const Job* job, index_t first) {
    const index_t used = job->shape.input_used;
#if LOAD_ROTATED
    const index_t rotation = job->shape.input_rotation, size = job->shape.input_size;
    return add(read_stored(job, first + rotation, LESSER(size, used + rotation)),
               read_stored(job, first + rotation - size, used + rotation - size));
#else
    return read_stored(job, first, used);
#endif
}

// The run that starts `lag` samples before `point`. A packed point is an even and an odd real sample.
INLINE Complex read_samples(const Job* job, index_t point, int lag) {
#if LOAD_PACKED
    return read_pairs(job->input, 2 * point - lag, job->shape.input_used, job->aligned && lag == 0);
#else
    return read_values(job, point - lag);
#endif
}

// conj(X[end - k]) for the run of k from `first`.
INLINE Complex read_mirrored(const Job* job, index_t end, index_t first) {
    return conjugate(reverse(read_values(job, end - first - (LANES - 1))));
}

#if REMOVE_MEAN
// This work-item's share of the row's sum, compensated (Kahan) so that a long row loses nothing.
INLINE real2 partial_sum(const Job* job, int item) {
    Complex sum = zero(), lost = zero();
    for (index_t point = item * LANES; point < job->shape.points; point += ITEMS * LANES) {
        const Complex term = subtract(read_samples(job, point, 0), lost), next = add(sum, term);
        lost = subtract(subtract(next, sum), term);
        sum = next;
    }
    return (real2)(sum_lanes(sum.re), sum_lanes(sum.im));
}

// `partials` is local room for a value from each of the row's work-items.
INLINE void find_mean(Job* job, int item, local real2* partials) {
    partials[item] = partial_sum(job, item);
    SYNCHRONIZE();
    real2 sum = 0;
    for (int i = 0; i < ITEMS; ++i) sum += partials[i];
    SYNCHRONIZE();
    job->mean = broadcast((LOAD_PACKED ? (real2)(sum.x + sum.y) : sum) / (real)job->shape.input_used);
}
#endif

INLINE Complex load_signal(const Job* job, index_t point) {
    Complex z = read_samples(job, point, 0);
#if PREEMPHASIS
    Complex before = read_samples(job, point, 1);
    before.re = patch_origin(before.re, point, z.re);
    if (!LOAD_PACKED) before.im = patch_origin(before.im, point, z.im);
    z = add_scaled(subtract(z, job->mean), subtract(before, job->mean), -job->preemphasis);
#elif REMOVE_MEAN
    z = subtract(z, job->mean);
#endif
#if WINDOWED
    const index_t place = LESSER(point, job->shape.points);
#if LOAD_PACKED
    z = weigh(z, run_table(job->window, place, job->shape.points));
#else
    z = scale(z, *(const global unaligned_reals*)(job->window + place));
#endif
#endif
    return z;
}

// The spectrum of a packed signal from that of the real one: what `untangle` undoes.
// As in np.fft.irfft, the imaginary parts at 0 and at Nyquist do not count.
INLINE Complex tangle(const Job* job, index_t k) {
    Complex bins = read_values(job, k), mirror = read_mirrored(job, job->shape.points, k);
    bins.im = patch_origin(bins.im, k, (reals)0);
    mirror.im = patch_origin(mirror.im, k, (reals)0);
    const Complex root = run_table(job->halves, LESSER(k, job->shape.points), job->shape.points);
    return subtract(add(bins, mirror), times_minus_i(multiply(subtract(bins, mirror), conjugate(root))));
}

INLINE Complex times_chirp(const Job* job, index_t point, Complex z) {
    return multiply(z, interleaved_table(job->chirp, LESSER(point, job->shape.chirp_size)));
}

INLINE Complex load_run(const Job* job, index_t point) {
#if LOAD_CHIRP
    if (point >= job->shape.chirp_size) return zero();
#endif
#if LOAD_TANGLED
    Complex z = tangle(job, point);
#elif LOAD_MIRRORED
    Complex z = add(read_values(job, point), read_mirrored(job, job->shape.points, point));
#else
    Complex z = load_signal(job, point);
#endif
    if (LOAD_CONJUGATED) z = conjugate(z);
    return LOAD_CHIRP ? times_chirp(job, point, z) : z;
}
