// The contract between a schedule, which transforms tiles, and an entry, which feeds it and calls
// `transform_tile`. A tile is a row, or one vector of stacked rows or of the columns of an outer pass.
//
// In PASSES, a pass's span is the product of the earlier radices, and `twiddles` its place in that table.
// With UNTANGLE, an entry gets only the lower half of the results, and `mirror_vector` has the upper.

// What an entry knows of the tile, beyond `Args`.
typedef struct Tile Tile;

// v[r] = the tile's point `first + r * stride`.
INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first, int stride);

// Takes a vector of results. With TRANSPOSED they are consecutive points of the column `lane`.
INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z);

// A work-item's tile within its work-group, and its rank among that tile's work-items.
typedef struct {
    int tile, rank;
} Item;

// Which transform of a tile runs. A convolution is np.fft.ifft(np.fft.fft(x) * np.fft.fft(taps)).
typedef enum { ONLY, BEFORE_FILTER, AFTER_FILTER } Step;

INLINE const global char* input_of(const Args* args, uint row) {
    Args selecting = *args;
    select_input(&selecting, row);
    return selecting.input;
}

// Has NVIDIA's second-level cache fetch a later row while this one is transformed, since large tiles leave a
// multiprocessor little other work meanwhile. OpenCL's own `prefetch` does nothing there.
INLINE void prefetch_row(const Args* args, const global char* row, int rank) {
#if PREFETCH_ROWS && defined(__NV_CL_C_VERSION)
    const int bytes = args->shape.input_used * INPUT_BYTES << INPUT_IS_COMPLEX, line = 128;
    UNROLL
    for (int turn = 0; turn < DIVIDE_UP(bytes, ITEMS * line); ++turn) {
        const int byte = (turn * ITEMS + rank) * line;
        if (byte < bytes) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(row + byte));
    }
#endif
}

// Conjugating first makes the second forward transform an inverse one.
INLINE Complex filtered(const Args* args, index_t point, Complex z) {
    const index_t place = COLUMNS ? args->column + point * args->shape.columns : point;
    return multiply(conjugate(z), interleaved_table(args->filter + 2 * args->filter_start, place));
}

// A row's convolution is longer than its result, and ends here. That of an outer pass goes on.
INLINE bool is_result(const Args* args, index_t point) {
    return COLUMNS || !CONVOLVE || point < args->shape.points;
}

INLINE Complex result_at(const Args* args, index_t point, Complex z) {
    return COLUMNS ? z : end_convolution(args, point, z);
}
