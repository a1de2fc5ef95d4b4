// Moving numbers between the lanes of SIMD vectors, in the serial schedule.

// Fills each lane from lane PICK(lane, x, y, z) of a followed by b. The builtin is clang's, which every CPU
// runtime is built on; shuffle2, or a loop over the lanes, compiles to many times the instructions.
#define SHUFFLE(a, b, PICK, x, y, z) __builtin_shufflevector(a, b, WIDE(PICK_)(PICK, 0, x, y, z))
#define PICK_2(PICK, lane, x, y, z) PICK((lane), x, y, z), PICK((lane + 1), x, y, z)
#define PICK_4(PICK, lane, x, y, z) PICK_2(PICK, lane, x, y, z), PICK_2(PICK, lane + 2, x, y, z)
#define PICK_8(PICK, lane, x, y, z) PICK_4(PICK, lane, x, y, z), PICK_4(PICK, lane + 4, x, y, z)
#define PICK_16(PICK, lane, x, y, z) PICK_8(PICK, lane, x, y, z), PICK_8(PICK, lane + 8, x, y, z)

#define STEPPED(lane, first, step, unused) (first + lane * step)

// Within each block of `width` lanes, takes the lower or the upper half of a and of b, `unit` lanes in turn.
#define ZIPPED(lane, width, unit, upper)                                                                   \
    (lane / unit % 2 * LANES + lane / width * width + upper * width / 2 + lane % width / unit / 2 * unit + \
     lane % unit)

INLINE reals reverse_lanes(reals x) { return SHUFFLE(x, x, STEPPED, LANES - 1, -1, 0); }
INLINE Complex reverse(Complex z) { return STACKED ? z : complex_of(reverse_lanes(z.x), reverse_lanes(z.y)); }
INLINE reals zip_lower(reals a, reals b) { return SHUFFLE(a, b, ZIPPED, LANES, 1, 0); }
INLINE reals zip_upper(reals a, reals b) { return SHUFFLE(a, b, ZIPPED, LANES, 1, 1); }

INLINE Complex unzip_pairs(reals a, reals b) {
    return complex_of(SHUFFLE(a, b, STEPPED, 0, 2, 0), SHUFFLE(a, b, STEPPED, 1, 2, 0));
}

// The steps that transpose LANES x LANES numbers, as STEP(distance between rows, width, unit): first the
// squares of 16 bytes, then ever larger squares of those. That way each shuffle is one instruction.
#if REAL_IS_DOUBLE
#define TRANSPOSE_4(STEP) STEP(1, 2, 1) STEP(2, 4, 2)
#else
#define TRANSPOSE_4(STEP) STEP(2, 4, 1) STEP(1, 4, 1)
#endif
#define TRANSPOSE_8(STEP) TRANSPOSE_4(STEP) STEP(4, 8, 4)
#define TRANSPOSE_16(STEP) TRANSPOSE_8(STEP) STEP(8, 16, 8)

#define ZIP_ROWS(distance, width, unit)                                   \
    EACH_LANE(row)                                                        \
        if ((row & distance) == 0) {                                      \
            const reals a = rows[row], b = rows[row + distance];          \
            rows[row] = SHUFFLE(a, b, ZIPPED, width, unit, 0);            \
            rows[row + distance] = SHUFFLE(a, b, ZIPPED, width, unit, 1); \
        }

INLINE void transpose_lanes(reals* rows) { WIDE(TRANSPOSE_)(ZIP_ROWS); }

INLINE void transpose(Complex* rows) {
    reals x[LANES], y[LANES];
    EACH_LANE(row) x[row] = rows[row].x, y[row] = rows[row].y;
    transpose_lanes(x);
    transpose_lanes(y);
    EACH_LANE(row) rows[row] = complex_of(x[row], y[row]);
}

#define ZIP_AND_ADD_ROWS(distance, width, unit) \
    ZIP_ROWS(distance, width, unit)             \
    EACH_LANE(row)                              \
        if ((row & distance) == 0) rows[row] += rows[row + distance];

// Lane i is the sum of row i. Adding after each step leaves half the shuffles of the next one unused.
INLINE reals sum_each(reals* rows) {
    WIDE(TRANSPOSE_)(ZIP_AND_ADD_ROWS);
    return rows[0];
}
