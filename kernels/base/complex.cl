// Complex arithmetic on vectors.

INLINE Complex broadcast(real2 z) { return complex_of((reals)z.x, (reals)z.y); }
INLINE Complex zero(void) { return complex_of((reals)0, (reals)0); }
INLINE Complex add(Complex a, Complex b) { return complex_of(a.x + b.x, a.y + b.y); }
INLINE Complex subtract(Complex a, Complex b) { return complex_of(a.x - b.x, a.y - b.y); }
INLINE Complex scale(Complex z, reals factor) { return complex_of(z.x * factor, z.y * factor); }
INLINE Complex scale_parts(Complex z, Complex w) { return complex_of(z.x * w.x, z.y * w.y); }
INLINE Complex add_scaled(Complex a, Complex b, real c) { return complex_of(a.x + b.x * c, a.y + b.y * c); }
INLINE Complex conjugate(Complex z) { return complex_of(z.x, -z.y); }
INLINE Complex times_minus_i(Complex z) { return complex_of(z.y, -z.x); }
INLINE Complex multiply(Complex a, Complex b) {
    return complex_of(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
