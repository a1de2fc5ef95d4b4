// Rows of two tiles, in one pass over memory, by a decimation in frequency of radix 2. With h = TILE_SIZE:
//   X[0::2] = np.fft.fft(x[:h] + x[h:])
//   X[1::2] = np.fft.fft((x[:h] - x[h:]) * np.exp(-1j * np.pi * np.arange(h) / h))
// Each of the two tiles reads the whole row, and the second finds it in the cache.

struct Tile {
    int odd;
};

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    const Complex w = interleaved_table(args->outer_twiddles, tile->odd * first);
    UNROLL
    for (int r = 0; r < radix; ++r) {
        const int point = first + r * stride;
        const Complex z =
            add_scaled(load_vector(args, point), load_vector(args, point + TILE_SIZE), 1 - 2 * tile->odd);
        v[r] = multiply(
            z, r == 0 ? w : multiply(w, interleaved_table(args->outer_twiddles, tile->odd * r * stride)));
    }
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z) {
    store_vector(args, 2 * point + tile->odd, z, 0, stored_points(args));
}

INLINE void entry(Args* args) {
    const uint wanted = args->group * TILES_PER_GROUP + input_item().tile;
    const uint number = LESSER(wanted, args->rows.tiles - 1);
    const Tile tile = {number % 2};
    select_input(args, number / 2);
    select_output(args, number / 2);
    transform_tile(args, &tile, number == wanted);
}
