// The load stage: from a stored row to the complex sequence that the transform takes.

INLINE Complex read_stored(const Args* args, index_t first, index_t count) {
    if (INPUT_IS_COMPLEX && !INPUT_IS_BLOCK) return read_pairs(args, 2 * first, 2 * count, true);
    const global char* imaginary =
        input_from(args, LOAD_HALVES ? valid_results(args) : args->shape.input_size);
    return complex_of(read_reals(args, args->input, first, count),
                      INPUT_IS_BLOCK || LOAD_HALVES ? read_reals(args, imaginary, first, count) : (reals)0);
}

// The row from `first` on, unshifted, cropped and padded with zeros.
STAGE Complex read_values(const Args* args, index_t first) {
    const index_t used = args->shape.input_used;
    if (!LOAD_ROTATED) return read_stored(args, first, used);
    const index_t rotation = args->shape.input_rotation, size = args->shape.input_size;
    return add(read_stored(args, first + rotation, LESSER(size, used + rotation)),
               read_stored(args, first + rotation - size, used + rotation - size));
}

// The vector that starts `lag` samples before `point`. A packed point is an even and an odd real sample.
INLINE Complex read_samples(const Args* args, index_t point, int lag) {
    if (!LOAD_PACKED) return read_values(args, point - lag);
    return read_pairs(args, 2 * point - lag, args->shape.input_used, args->aligned && lag == 0);
}

// conj(X[points - k]) for the vector of k from `first`.
INLINE Complex read_mirrored(const Args* args, index_t first) {
    return conjugate(reverse(read_values(args, args->shape.points - first - (VECTOR_POINTS - 1))));
}

// Each of the row's work-items sums its share, with Kahan's compensation so that a long row loses nothing.
// They exchange their sums through `partials`.
INLINE void find_mean(Args* args, int rank, local real2* partials) {
    Complex sum = zero(), lost = zero();
    for (index_t point = rank * LANES; point < args->shape.points; point += ITEMS * VECTOR_POINTS) {
        const Complex term = subtract(read_samples(args, point, 0), lost), next = add(sum, term);
        lost = subtract(subtract(next, sum), term);
        sum = next;
    }
    if (STACKED) {
        if (LOAD_PACKED) sum.x = sum.y = sum.x + sum.y;
        args->mean = complex_of(sum.x / (real)args->shape.input_used, sum.y / (real)args->shape.input_used);
        return;
    }
    partials[rank] = (real2)(sum_lanes(sum.x), sum_lanes(sum.y));
    SYNCHRONIZE();
    real2 total = 0;
    for (int i = 0; i < ITEMS; ++i) total += partials[i];
    SYNCHRONIZE();
    args->mean = broadcast((LOAD_PACKED ? (real2)(total.x + total.y) : total) / (real)args->shape.input_used);
}

// Samples less their mean, pre-emphasised and windowed.
INLINE Complex load_signal(const Args* args, index_t point) {
    Complex z = read_samples(args, point, 0);
    if (PREEMPHASIS) {
        Complex before = read_samples(args, point, 1);
        before.x = patch_origin(before.x, point, z.x);
        if (!LOAD_PACKED) before.y = patch_origin(before.y, point, z.y);
        z = add_scaled(subtract(z, args->mean), subtract(before, args->mean), -args->preemphasis);
    } else if (REMOVE_MEAN) {
        z = subtract(z, args->mean);
    }
    if (!WINDOWED) return z;
    const index_t place = LESSER(point, args->shape.points);
    if (LOAD_PACKED) return scale_parts(z, native_table(args->window, place, args->shape.points));
    const reals weights =
        STACKED ? (reals)args->window[place] : *(const global unaligned_reals*)(args->window + place);
    // A literal 0 spares the first butterflies of a real signal half of their work.
    return complex_of(z.x * weights, INPUT_IS_COMPLEX ? z.y * weights : (reals)0);
}

// The spectrum of a packed signal from that of the real one: the inverse of `untangle`.
// As in np.fft.irfft, the imaginary parts at 0 and at Nyquist do not count.
INLINE Complex tangle(const Args* args, index_t k) {
    Complex bins = read_values(args, k), mirror = read_mirrored(args, k);
    bins.y = patch_origin(bins.y, k, (reals)0);
    mirror.y = patch_origin(mirror.y, k, (reals)0);
    const Complex w = native_table(args->real_twiddles, LESSER(k, args->shape.points), args->shape.points);
    return subtract(add(bins, mirror), times_minus_i(multiply(subtract(bins, mirror), conjugate(w))));
}

// Bluestein's algorithm is np.fft.fft(x) = chirp * np.convolve(chirp * x, conj(chirp)).
INLINE Complex times_chirp(const Args* args, index_t point, Complex z) {
    return multiply(z, interleaved_table(args->chirp, LESSER(point, args->shape.chirp_size)));
}

INLINE Complex load_vector(const Args* args, index_t point) {
    if (LOAD_CHIRP && point >= args->shape.chirp_size) return zero();
    Complex z = LOAD_TANGLED    ? tangle(args, point)
                : LOAD_MIRRORED ? add(read_values(args, point), read_mirrored(args, point))
                                : load_signal(args, point);
    if (LOAD_CONJUGATED) z = conjugate(z);
    if (LOAD_CHIRP) z = times_chirp(args, point, z);
    return LOAD_FILTER ? multiply(z, interleaved_table(args->filter, point)) : z;
}

// v[r] = the vector from `first + r * stride`: the inputs of a butterfly.
INLINE void load_vectors(const Args* args, Complex* v, int radix, index_t first, index_t stride) {
    // One branch around all the loads spares them the checks for padding.
    if (!GENERAL && INPUT_TYPE == U8 && !args->padded) {
        Args inside = *args;
        inside.padded = false;
        UNROLL
        for (int r = 0; r < radix; ++r) v[r] = load_vector(&inside, first + r * stride);
        return;
    }
    UNROLL_STAGES
    for (int r = 0; r < radix; ++r) v[r] = load_vector(args, first + r * stride);
}
