// Butterflies: np.fft.fft of up to 32 values in registers. The inverse is conjugation at load and store.

static constant real2 small_twiddles[] = {SMALL_TWIDDLES};

// exp(-2 pi i k / n)
INLINE real2 small_twiddle(int k, int n) { return small_twiddles[n * (n - 1) / 2 + k % n]; }

INLINE Complex times_twiddle(Complex z, int k, int n) {
    if (k == 0) return z;
    return 4 * k == n ? times_minus_i(z) : multiply(z, broadcast(small_twiddle(k, n)));
}

INLINE void dft2(Complex* v) {
    const Complex a = v[0], b = v[1];
    v[0] = add(a, b);
    v[1] = subtract(a, b);
}

INLINE void dft4(Complex* v) {
    const Complex even_sum = add(v[0], v[2]), even_difference = subtract(v[0], v[2]);
    const Complex odd_sum = add(v[1], v[3]), odd_difference = times_minus_i(subtract(v[1], v[3]));
    v[0] = add(even_sum, odd_sum);
    v[1] = add(even_difference, odd_difference);
    v[2] = subtract(even_sum, odd_sum);
    v[3] = subtract(even_difference, odd_difference);
}

// Inputs j and n - j share a cosine and a sine, and so do outputs k and n - k.
INLINE void dft_odd(Complex* v, int n) {
    const Complex first = v[0];
    Complex sums[MAX_RADIX / 2 + 1], differences[MAX_RADIX / 2 + 1];
    UNROLL
    for (int j = 1; j <= n / 2; ++j) {
        sums[j] = add(v[j], v[n - j]);
        differences[j] = subtract(v[n - j], v[j]);
        v[0] = add(v[0], sums[j]);
    }
    UNROLL
    for (int k = 1; k <= n / 2; ++k) {
        Complex cosines = first, sines;
        UNROLL
        for (int j = 1; j <= n / 2; ++j) {
            const real2 w = small_twiddle(j * k, n);
            cosines = add_scaled(cosines, sums[j], w.x);
            sines = j == 1 ? scale(differences[j], (reals)w.y) : add_scaled(sines, differences[j], w.y);
        }
        v[k] = add(cosines, times_minus_i(sines));
        v[n - k] = subtract(cosines, times_minus_i(sines));
    }
}

INLINE void dft_simple(Complex* v, int n) {
    if (n == 2) dft2(v);
    if (n == 4) dft4(v);
    if (n % 2 == 1) dft_odd(v, n);
}

INLINE int simple_factor(int n) {
    return n % 4 == 0 ? 4 : n % 2 == 0 ? 2 : n % 3 == 0 ? 3 : n % 5 == 0 ? 5 : n;
}

// n = a * b, as b simple transforms of length a and then a of length b. Coprime factors need no twiddles
// in between (Good and Thomas). It is a macro because OpenCL C has no recursion.
#define DEFINE_DFT_OF_PRODUCT(name, dft_of_rest)                                                            \
    INLINE void name(Complex* v, int n) {                                                                   \
        const int a = simple_factor(n), b = n / a;                                                          \
        const bool coprime = b % (a == 4 ? 2 : a) != 0;                                                     \
        Complex grid[MAX_RADIX];                                                                            \
        UNROLL                                                                                              \
        for (int j = 0; j < b; ++j) {                                                                       \
            Complex column[GREATER(MAX_RADIX, 4)];                                                          \
            UNROLL                                                                                          \
            for (int i = 0; i < a; ++i) column[i] = v[(i * b + (coprime ? j * a : j)) % n];                 \
            dft_simple(column, a);                                                                          \
            UNROLL                                                                                          \
            for (int i = 0; i < a; ++i) grid[i * b + j] = times_twiddle(column[i], coprime ? 0 : i * j, n); \
        }                                                                                                   \
        UNROLL                                                                                              \
        for (int i = 0; i < a; ++i)                                                                         \
            if (b > 1) dft_of_rest(grid + i * b, b);                                                        \
        UNROLL                                                                                              \
        for (int k = 0; k < n; ++k) v[k] = grid[k % a * b + (coprime ? k % b : k / a)];                     \
    }

DEFINE_DFT_OF_PRODUCT(dft_of_two_factors, dft_simple)
DEFINE_DFT_OF_PRODUCT(dft, dft_of_two_factors)

// v[r] *= w^r, where a table of `size` has w^r at `first + (r - 1) * stride`. Only the powers 1, 2, 3, 4, 8,
// 12... are loaded. One product gives each of the others: cheaper than a load, and nearly as accurate.
INLINE void apply_twiddles(Complex* v, int radix, const global real* table, int first, int stride, int size) {
    Complex powers[MAX_RADIX];
    UNROLL
    for (int r = 1; r < radix; ++r) {
        powers[r] = r < 4 || r % 4 == 0 ? native_table(table, first + (r - 1) * stride, size)
                                        : multiply(powers[r - r % 4], powers[r % 4]);
        v[r] = multiply(v[r], powers[r]);
    }
}
