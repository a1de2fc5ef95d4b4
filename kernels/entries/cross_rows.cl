// Cross spectra in one launch, in the group schedule. Two tiles walk along the frames of a pool, one in each
// signal. They leave their results in local memory, and then share the bins, whose sums stay in their
// registers.

#define SHARERS (2 * ITEMS)
// A packed point and its mirror image give two bins.
#define SHARED_POINTS (LOAD_PACKED ? RING_SIZE / 2 + 1 : RING_SIZE)
#define EACH_SHARE(i, k, rank)                                                          \
    UNROLL                                                                              \
    for (int i = 0, k = rank; i < DIVIDE_UP(SHARED_POINTS, SHARERS); ++i, k += SHARERS) \
        if (k < SHARED_POINTS)

struct Tile {
    local Complex* results;
};

typedef struct {
    reals lower[CROSS_SPECTRA], upper[CROSS_SPECTRA];
} Sums;

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, first, stride);
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z) {
    tile->results[point] = normalize(args, z);
}

INLINE void add_point(const Args* args, Sums* sums, int k, const local Complex* x, const local Complex* y) {
    if (!LOAD_PACKED) {
        add_cross_spectra(sums->lower, x[k], y[k]);
        return;
    }
    const int mirror = k == 0 ? 0 : RING_SIZE - k;
    const Untangled of_x = untangle(args, k, x[k], x[mirror]), of_y = untangle(args, k, y[k], y[mirror]);
    add_cross_spectra(sums->lower, of_x.lower, of_y.lower);
    add_cross_spectra(sums->upper, of_x.upper, of_y.upper);
}

INLINE void store_point(const Args* args, const Sums* sums, int k) {
    const index_t bins = args->shape.output_size / CROSS_SPECTRA;
    write_cross_spectra(args, STORE_ROTATED ? (k + args->shape.output_rotation) % bins : k, sums->lower,
                        bins);
    if (LOAD_PACKED && RING_SIZE - k > k) write_cross_spectra(args, RING_SIZE - k, sums->upper, bins);
}

INLINE void entry(Args* args) {
    const Item item = input_item();
    const uint wanted = (args->group * TILES_PER_GROUP + item.tile) / 2, side = item.tile % 2;
    const uint row = LESSER(wanted, args->rows.tiles / 2 - 1);
    const int rank = side * ITEMS + item.rank;
    const Pool pool = pool_of(args, row);
    const Tile tile = {args->rings + item.tile * RING_SIZE};
    const local Complex* pair = tile.results - side * RING_SIZE;
    Sums sums[DIVIDE_UP(SHARED_POINTS, SHARERS)] = {0};
    // A short last pool repeats its last frame and adds nothing, since all must reach the barriers.
    for (uint frame = 0; frame < LESSER(args->rows.step, args->rows.frames); ++frame) {
        select_input(args,
                     2 * (pool.first + LESSER(frame, pool.frames - 1) * (uint)args->rows.channels) + side);
        args->aligned = false;
        if (REMOVE_MEAN) find_mean(args, item.rank, tile_memory(args, item.tile));
        transform_tile(args, &tile, true);
        SYNCHRONIZE();
        if (frame < pool.frames) {
            EACH_SHARE(i, k, rank) add_point(args, sums + i, k, pair, pair + RING_SIZE);
        }
        // With several passes, the barriers between them keep the next results back.
        if (FIRST_RADIX == TILE_SIZE) SYNCHRONIZE();
    }
    select_output(args, row);
    if (row != wanted) return;
    EACH_SHARE(i, k, rank) store_point(args, sums + i, k);
}
