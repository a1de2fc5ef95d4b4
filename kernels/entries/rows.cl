// Rows that fit one tile: load | transform | store, in one launch.

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, first, stride);
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t k, Complex z) {
    if (UNTANGLE) store_untangled(args, k, z, mirror_vector(args, k));
    if (!UNTANGLE) store_vector(args, k, z, 0, stored_points(args));
}

// A work-item takes one band of BAND_ROWS rows, and its neighbours the same band of other rows. So they load
// the weights once, and finish together.
INLINE void store_bands(Args* args, uint first_row) {
    // A band's last load may reach past the bins.
    const int padded = DIVIDE_UP(BINS, WEIGHTS_PER_LOAD) * WEIGHTS_PER_LOAD;
    for (int k = BINS + output_item().rank; k < padded; k += ITEMS) args->bins[k] = 0;
    SYNCHRONIZE();
    if (BAND_SHARES > 1) {
        store_shared_bands(args, 0, args->rows.bands, (local reals*)bin_memory(args, 1));
        return;
    }
    const int sharers = GROUP_SIZE / ITEMS / BAND_ROWS, own = get_local_id(0) % sharers,
              bands = args->rows.bands,
              rows = (int)LESSER((uint)args->rows.tiles - first_row, TILES_PER_GROUP) - own;
    args->bins = bin_memory(args, own);
    select_output(args, first_row + own);
    for (int vector = get_local_id(0) / sharers; vector * LANES < bands; vector += GROUP_SIZE / sharers) {
        reals sums[BAND_ROWS];
        sum_bands(args, sharers * BIN_STRIDE, vector, 0, sums);
        UNROLL
        for (int i = 0; i < BAND_ROWS; ++i) {
            const int first = i * sharers * bands + vector * LANES;
            if (i * sharers < rows)
                write_reals(args, args->output, first, compress(args, sums[i]), first,
                            SERIAL ? bands : first + 1);
        }
    }
}

INLINE void entry(Args* args) {
    const Item item = input_item();
    EACH_TILE(first_row) {
        const uint row = LESSER(first_row + item.tile, args->rows.tiles - 1);
        const Pool pool = POOLED ? pool_of(args, row) : (Pool){row, 1};
        if (PREFETCH_ROWS)
            args->later_input = input_of(args, LESSER(row + PREFETCH_ROWS, (uint)args->rows.tiles - 1));
        select_output(args, row);
        args->bins = bin_memory(args, item.tile);
        for (uint frame = 0; frame < pool.frames; ++frame) {
            select_input(args, pool.first + frame * (uint)args->rows.channels);
            args->adds = frame > 0;
            if (REMOVE_MEAN) find_mean(args, item.rank, tile_memory(args, item.tile));
            transform_tile(args, 0, BANDS || row == first_row + item.tile);
        }
        if (BANDS) store_bands(args, first_row);
    }
}
