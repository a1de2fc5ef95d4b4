// A filter bank, such as mel bands: each output is a weighted sum of a few neighbouring values.
// The weights come in pieces of PIECE, alternating between the bands that are summed in step.
// For each run of bands, `job->bands` has the number of pieces a band,
// the place of the first piece in `job->weights`, and the first bin of each band.

#if LANES == 1
#define PIECE 4
#define BANDS_IN_STEP 32
typedef real4 Piece;
#else
#define PIECE LANES
#define BANDS_IN_STEP LANES
typedef reals Piece;
#endif

// The kernel says where the values are.
#if TILE
typedef const local real* Values;
#else
typedef const global INPUT* Values;
#endif
INLINE Piece piece_at(const Job* job, Values values, index_t first);

INLINE reals sum_pieces(Piece* sums) {
#if LANES == 1
    return (sums->x + sums->y) + (sums->z + sums->w);
#else
    return sum_each(sums);
#endif
}

// One run of bands for each of BAND_ROWS rows, whose values are `stride` apart.
INLINE void sum_bands(const Job* job, Values values, int stride, index_t run, reals* totals) {
    const global int* entry = job->bands + run * (2 + LANES);
    const global Piece* weights = (const global Piece*)job->weights + entry[1];
    Piece sums[BAND_ROWS][LANES];
    UNROLL
    for (int row = 0; row < BAND_ROWS; ++row)
        EACH_LANE(lane) sums[row][lane] = 0;
            // A GPU would otherwise wait for each piece's weights in turn.
#pragma unroll(LANES == 1 ? 3 : 1)
    for (index_t piece = 0; piece < entry[0]; ++piece) {
        UNROLL
        for (int row = 0; row < BAND_ROWS; ++row)
            EACH_LANE(lane) {
                sums[row][lane] += weights[piece * BANDS_IN_STEP + lane] *
                                   piece_at(job, values + row * stride, entry[2 + lane] + piece * PIECE);
            }
    }
    UNROLL
    for (int row = 0; row < BAND_ROWS; ++row) totals[row] = sum_pieces(sums[row]);
}
