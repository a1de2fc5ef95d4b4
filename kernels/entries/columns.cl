// An outer pass: one Stockham pass of radix TILE_SIZE through global memory, for long rows and for the slower
// axes of an array. With k = j % span, column j reads the points j + r * columns, multiplies them by the
// twiddles exp(-2 pi i k r / (span * TILE_SIZE)), transforms them, and writes them to
// (j - k) * TILE_SIZE + k + r * span. In a row's first pass the span is 1, so each column comes out
// contiguous.
// With SPLITS, a first pass decimates in frequency instead: its span is `columns`, and the twiddles follow
// the transform. That leaves TILE_SIZE rows, of which row r has the transform X[r::TILE_SIZE].

typedef struct {
    uint row;
    index_t first;
    int count;  // 0 for a surplus tile
} Columns;

struct Tile {
    Columns target;    // with TRANSPOSED, a work-item stores another column than it loads
    index_t start;     // of its results
    Complex steps[5];  // the twiddles of 1, 2, 4... strides within a first butterfly
};

// The last pass of a real transform: the second half of a work-group has the mirror images of the first
// half's columns. Column 0 and the middle one are their own, so they share a pair.
INLINE Columns paired_columns(const Args* args, uint first_tile, int own) {
    const uint pairs = GREATER(TILES_PER_GROUP / 2, 1), wanted = first_tile / 2 + own % pairs;
    const uint pair = LESSER(wanted, args->rows.tiles / 2 - 1), middle = args->shape.span / 2,
               k = pair % middle;
    return (Columns){pair / middle, own < pairs ? k : k == 0 ? middle : 2 * middle - k, pair == wanted};
}

// A vector of columns stays within one span, so that its results are neighbours too.
INLINE Columns columns_of(const Args* args, uint first_tile, int own) {
    if (!SERIAL && UNTANGLE) return paired_columns(args, first_tile, own);
    const uint wanted = first_tile + own, tile = LESSER(wanted, args->rows.tiles - 1);
    const uint width = TRANSPOSED ? args->shape.columns : args->shape.span;
    const uint vectors = DIVIDE_UP(width, LANES), spans = (uint)args->shape.columns / width;
    const uint offset = tile % vectors * LANES;
    return (Columns){tile / vectors / spans, tile / vectors % spans * width + offset,
                     tile == wanted ? LESSER(LANES, width - offset) : 0};
}

// A twiddle is coarse * (1 + fine), from two short tables.
INLINE real2 outer_twiddle(const Args* args, uint k, uint point) {
    const uint power = k * point * (uint)args->shape.twiddle_step, bits = args->shape.twiddle_bits;
    const global real2* table = (const global real2*)args->outer_twiddles;
    const real2 fine = table[power & ((1 << bits) - 1)], coarse = table[(1 << bits) + (power >> bits)];
    return coarse + (real2)(coarse.x * fine.x - coarse.y * fine.y, coarse.x * fine.y + coarse.y * fine.x);
}

// The twiddle of `point` in each of the tile's columns.
STAGE Complex twiddle_of(const Args* args, index_t point) {
    const uint span = args->shape.span, first = (uint)args->column % span;
    if (LANE_TWIDDLES) {
        const Complex w = broadcast(outer_twiddle(args, first, point));
        return add(w, multiply(w, native_table(args->lane_twiddles, point * LANES, TILE_SIZE * LANES)));
    }
    reals x, y;
    EACH_LANE(lane) {
        const real2 w = outer_twiddle(args, LESSER(first + lane, span - 1) / (uint)args->shape.inner, point);
        LANE(x, lane) = w.x;
        LANE(y, lane) = w.y;
    }
    return complex_of(x, y);
}

// v[r] *= the twiddle of r strides, times `base`.
INLINE void apply_outer_twiddles(const Tile* tile, Complex* v, int radix, Complex base) {
    UNROLL
    for (int r = 0; r < radix; ++r) {
        // The compiler shares the products of the high bits. NVIDIA's miscompiles an array of those.
        Complex w = base;
        UNROLL
        for (int bit = 4; bit >= 0; --bit)
            if (r >> bit & 1) w = multiply(w, tile->steps[bit]);
        v[r] = multiply(v[r], w);
    }
}

INLINE void tile_inputs(const Args* args, const Tile* tile, Complex* v, int radix, index_t first,
                        int stride) {
    load_vectors(args, v, radix, args->column + first * args->shape.columns, stride * args->shape.columns);
    if (!TWIDDLED) return;
    const Complex base = stride == 1 ? complex_of((reals)1, (reals)0) : twiddle_of(args, first);
    WITH_RADIX(n, radix, apply_outer_twiddles(tile, v, n, base))
}

INLINE void tile_output(const Args* args, const Tile* tile, int lane, index_t point, Complex z) {
    if (SERIAL && lane >= tile->target.count) return;
    const index_t first = tile->start + point * args->shape.span;
    if (TRANSPOSED) {
        const index_t start = (tile->target.first + lane) * TILE_SIZE;
        store_vector(args, start + point, z, start, start + TILE_SIZE);
    } else if (SPLITS) {
        store_vector(args, first, multiply(z, twiddle_of(args, point)), first,
                     first + (SERIAL ? tile->target.count : 1));
    } else if (!SERIAL && UNTANGLE) {
        store_untangled(args, first, z, mirror_vector(args, point));
    } else {
        const index_t end = LESSER(first + (SERIAL ? tile->target.count : 1), stored_points(args));
        if (first < end) store_vector(args, first, end_convolution(args, first, z), first, end);
    }
}

INLINE void entry(Args* args) {
    EACH_TILE(first_tile) {
        const Columns source = columns_of(args, first_tile, input_item().tile);
        Tile tile = {columns_of(args, first_tile, output_item().tile)};
        const index_t k = (uint)tile.target.first % (uint)args->shape.span;
        tile.start = UNTANGLE ? tile.target.first : (tile.target.first - k) * TILE_SIZE + k;
        select_input(args, source.row);
        select_output(args, tile.target.row);
        args->column = source.first;
        UNROLL
        for (int bit = 0; bit < 5; ++bit)
            if (TWIDDLED && 1 << bit < FIRST_RADIX)
                tile.steps[bit] = twiddle_of(args, TILE_SIZE / FIRST_RADIX << bit);
        transform_tile(args, &tile, tile.target.count > 0);
    }
}
