// A filter bank, such as mel bands: weights @ values, where each band has only a few neighbouring weights.
// Those are loaded WEIGHTS_PER_LOAD at a time, and the loads of BANDS_IN_STEP bands are interleaved.
// For each vector of bands, `band_index` has the loads that a band takes, the place of the first in
// `band_weights`, and the first bin of each band.

// The values of a tile wait in local memory, and those of a longer row are the input.
INLINE reals input_bins(const Args* args, index_t first) {
    return read_reals(args, args->input, first, args->shape.input_size);
}

#if SERIAL
#define LOADS_AT_ONCE 1
typedef reals Weights;
INLINE reals weigh(Weights weights, Weights bins) { return weights * bins; }
INLINE reals total_of(reals* sums) { return sum_each(sums); }
INLINE Weights bins_at(const Args* args, index_t first) {
    return TILED ? *(const local unaligned_reals*)(args->bins + first) : input_bins(args, first);
}
#else
// In a long band, a GPU would otherwise wait for each load in turn.
#define LOADS_AT_ONCE (BAND_SHARES > 1 ? 8 : BINS < 512 ? 1 : 3)
typedef real4 Weights;
INLINE reals weigh(Weights w, Weights x) { return w.x * x.x + w.y * x.y + w.z * x.z + w.w * x.w; }
INLINE reals total_of(reals* sums) { return *sums; }
INLINE Weights bins_at(const Args* args, index_t i) {
    if (TILED) return *(const local real4*)(args->bins + i);
    return (real4)(input_bins(args, i), input_bins(args, i + 1), input_bins(args, i + 2),
                   input_bins(args, i + 3));
}
#endif

INLINE void keep_bins(const Args* args, index_t first, reals x, index_t low, index_t high) {
    if (first >= low && first + LANES <= high) {
        *(local unaligned_reals*)(args->bins + first) = x;
    } else {
        EACH_LANE(lane)
            if (first + lane >= low && first + lane < high) args->bins[first + lane] = LANE(x, lane);
    }
}

// The `vector`th vector of bands for each of BAND_ROWS rows, whose values are `stride` apart. Of BAND_SHARES
// work-items, each takes its `share` of the loads.
INLINE void sum_bands(const Args* args, int stride, index_t vector, int share, reals* totals) {
    const global int* entry = args->band_index + vector * (2 + LANES);
    const global Weights* weights = (const global Weights*)args->band_weights + entry[1];
    reals sums[BAND_ROWS][LANES];
    UNROLL
    for (int i = 0; i < BAND_ROWS * LANES; ++i) sums[i / LANES][i % LANES] = 0;
#pragma unroll(LOADS_AT_ONCE)
    for (index_t load = share; load < entry[0]; load += BAND_SHARES) {
        UNROLL
        for (int row = 0; row < BAND_ROWS; ++row)
            EACH_LANE(lane) {
                sums[row][lane] +=
                    weigh(weights[load * BANDS_IN_STEP + lane],
                          bins_at(args, row * stride + entry[2 + lane] + load * WEIGHTS_PER_LOAD));
            }
    }
    UNROLL
    for (int row = 0; row < BAND_ROWS; ++row) totals[row] = total_of(sums[row]);
}

// Stores the bands of one long row, where a work-item to a band would leave most of a GPU's work-group idle.
// `partials` has room for a number from each work-item.
INLINE void store_shared_bands(const Args* args, index_t first, index_t end, local reals* partials) {
    const int id = get_local_id(0), at_once = GROUP_SIZE / BAND_SHARES;
    for (; first < end; first += at_once * LANES) {
        const index_t band = first + id / BAND_SHARES * LANES;
        const bool wanted = id < at_once * BAND_SHARES && band < end;
        reals sums[BAND_ROWS] = {0};
        if (wanted) sum_bands(args, 0, band / LANES, id % BAND_SHARES, sums);
        if (BAND_SHARES > 1) {
            SYNCHRONIZE();
            partials[id] = sums[0];
            SYNCHRONIZE();
        }
        if (!wanted || id % BAND_SHARES != 0) continue;
        UNROLL
        for (int share = 1; share < BAND_SHARES; ++share) sums[0] += partials[id + share];
        write_reals(args, args->output, band, compress(args, sums[0]), 0, end);
    }
}
