// The group schedule, for GPUs: ITEMS work-items share a tile and hold it in their registers. The passes are
// Stockham's, so no reordering follows, and local memory only serves the exchange between them.

// After the last exchange, its memory holds the bins for a filter bank, then the upper bins to untangle.
#define MIRRORS_START (BANDS ? 2 * (TILES_PER_GROUP * BIN_STRIDE / 4 + 1) : 0)
#define WORKSPACE_SIZE \
    GREATER(TILES_PER_GROUP* TILE_STRIDE, MIRRORS_START + TILES_PER_GROUP * MIRROR_STRIDE + 1)

INLINE local real2* tile_memory(const Args* args, int tile) {
    return (local real2*)args->workspace + tile * TILE_STRIDE;
}
INLINE local real* bin_memory(const Args* args, int tile) {
    return (local real*)args->workspace + tile * BIN_STRIDE;
}
INLINE local real2* mirror_memory(const Args* args, int tile) {
    return (local real2*)args->workspace + MIRRORS_START + tile * MIRROR_STRIDE;
}

// For coalescing, neighbouring work-items touch neighbouring addresses: across the tiles, or along one.
INLINE Item this_item(bool across) {
    const uint id = get_local_id(0) % GROUP_SIZE;
    return (Item){across ? id % TILES_PER_GROUP : id / ITEMS, across ? id / TILES_PER_GROUP : id % ITEMS};
}

INLINE Item input_item(void) { return this_item(COLUMNS); }
INLINE Item output_item(void) { return this_item(COLUMNS && !TRANSPOSED); }

// The group's tiles run side by side. Surplus ones repeat the last and store nothing, since all must reach
// the barriers.
#define EACH_TILE(first) for (uint first = args->group * TILES_PER_GROUP, once = 1; once; once = 0)

INLINE Complex mirror_vector(const Args* args, int point) {
    return OWN_MIRRORS ? args->mirror : broadcast(mirror_memory(args, output_item().tile)[point]);
}

// Runs a statement for each butterfly b of a pass that this work-item does, with its points from v[own].
#define BUTTERFLIES(radix) DIVIDE_UP(TILE_SIZE / (radix), ITEMS)
#define EACH_BUTTERFLY(b, own, item, radix)                                                            \
    UNROLL                                                                                             \
    for (int own = 0, b = (item).rank; own < BUTTERFLIES(radix) * (radix); own += (radix), b += ITEMS) \
        if (b < TILE_SIZE / (radix))

// The butterfly that a work-item takes in place of b, in its `turn` of the last pass. With OWN_MIRRORS, its
// later turns are the mirror images of the earlier ones. The middle butterfly stands in for that of 0.
#define LAST_SPAN (TILE_SIZE / LAST_RADIX)
#define LAST_TURNS BUTTERFLIES(LAST_RADIX)
INLINE int last_butterfly(int b, int turn) {
    if (!OWN_MIRRORS || 2 * turn < LAST_TURNS) return b;
    return 2 * turn == LAST_TURNS && 2 * b == LAST_SPAN ? b : LAST_SPAN + LAST_SPAN / 2 - b;
}

// Hands the results of a pass (radix `from`, which began at `span`) to the readers in a pass of radix `to`.
// Each finished sub-transform is followed by `padding` unused points, against bank conflicts.
INLINE void exchange(const Args* args, Complex* v, Item reader, int from, int span, int to, int padding) {
    const int block = span * from, pitch = block + padding;
    EACH_BUTTERFLY(b, own, input_item(), from) {
        local real2* target = tile_memory(args, input_item().tile) + (uint)b / span * pitch + (uint)b % span;
        UNROLL
        for (int r = 0; r < from; ++r) target[r * span] = pair_of(v[own + r]);
    }
    SYNCHRONIZE();
    EACH_BUTTERFLY(b, own, reader, to) {
        const local real2* source = tile_memory(args, reader.tile) + (OWN_MIRRORS && block * to == TILE_SIZE
                                                                          ? last_butterfly(b, own / to)
                                                                          : b + (uint)b / block * padding);
        UNROLL
        for (int r = 0; r < to; ++r)
            v[own + r] = broadcast(source[r * (TILE_SIZE / to + TILE_SIZE / to / block * padding)]);
    }
}

// The compiler would keep a convolution's twiddles for its second transform. The longest tiles have no
// registers for that, and where work-items hold few points it costs a third of the work-groups that run at
// once. So those get the table at an offset of 0 that it cannot foresee.
INLINE const global real* twiddles_for(const Args* args, Step step) {
    const bool reloads = TILE_SIZE > 8192 || (TILE_SIZE >= 2048 && POINTS_PER_ITEM <= 16);
    return args->twiddles + (step == AFTER_FILTER && reloads ? 2 * (int)(args->rows.tiles >> 32) : 0);
}

INLINE void pass(const Args* args, Complex* v, Step step, int radix, int span, int twiddles,
                 int previous_radix, int padding) {
    const Item item = step != BEFORE_FILTER && span * radix == TILE_SIZE ? output_item() : input_item();
    if (span > 1) {
        // Others may still be reading an earlier exchange.
        if (step == AFTER_FILTER || span > previous_radix) SYNCHRONIZE();
        exchange(args, v, item, previous_radix, span / previous_radix, radix, padding);
    }
    EACH_BUTTERFLY(b, own, item, radix) {
        const uint k =
            OWN_MIRRORS && span * radix == TILE_SIZE ? last_butterfly(b, own / radix) : (uint)b % span;
        if (span > 1) apply_twiddles(v + own, radix, twiddles_for(args, step), twiddles + k, span, 0);
        dft(v + own, radix);
    }
}

INLINE void run_passes(const Args* args, Complex* v, Step step) {
#define PASS(radix, span, twiddles, previous, padding) \
    pass(args, v, step, radix, span, twiddles, previous, padding);
    PASSES(PASS)
}

INLINE void load_tile(const Args* args, const Tile* tile, Complex* v) {
    EACH_BUTTERFLY(b, own, input_item(), FIRST_RADIX)
        tile_inputs(args, tile, v + own, FIRST_RADIX, b, TILE_SIZE / FIRST_RADIX);
}

// A work-item's result number i. The points rise, so that the parts of a cache line are written close
// together.
INLINE int result_butterfly(int i) { return output_item().rank + i % BUTTERFLIES(LAST_RADIX) * ITEMS; }
INLINE int result_point(int i) { return result_butterfly(i) + i / BUTTERFLIES(LAST_RADIX) * LAST_SPAN; }
INLINE int result_register(int i) {
    return i % BUTTERFLIES(LAST_RADIX) * LAST_RADIX + i / BUTTERFLIES(LAST_RADIX);
}

#define EACH_RESULT(i)                                             \
    UNROLL                                                         \
    for (int i = 0; i < BUTTERFLIES(LAST_RADIX) * LAST_RADIX; ++i) \
        if (result_butterfly(i) < LAST_SPAN && is_result(args, result_point(i)))

INLINE void give_results(const Args* args, const Tile* tile, Complex* v, bool wanted) {
    if (CONVOLVE) {
        EACH_RESULT(i) v[result_register(i)] = result_at(args, result_point(i), v[result_register(i)]);
    }
    // The mirror image of point p is `end - p` of the tile `twin`. A row, column 0 and the middle column are
    // their own twins, and columns.cl puts that of any other column half a work-group away.
    const int count = COLUMNS ? TILE_SIZE : args->shape.points, k = args->column, end = count - (k != 0);
    if (UNTANGLE) {
        const int own = output_item().tile;
        const int twin =
            k == 0 || 2 * k == args->shape.span ? own : (own + TILES_PER_GROUP / 2) % TILES_PER_GROUP;
        // The lower half stays in registers, so only the upper passes through local memory.
        EACH_RESULT(i)
            if (2 * result_point(i) >= count)
                mirror_memory(args, twin)[end - result_point(i)] = pair_of(v[result_register(i)]);
        SYNCHRONIZE();
    }
    // One branch around all the results lets the loads for each start before the one before is stored.
    if (!wanted) return;
    EACH_RESULT(i) {
        const int point = result_point(i);
        if (UNTANGLE && (2 * point > count || (2 * point == count && end != count))) continue;
        tile_output(args, tile, 0, point, v[result_register(i)]);
    }
}

// Untangles with no exchange. Result r of a butterfly has its mirror image at r from the end of the twin.
INLINE void give_mirrored_results(Args* args, const Tile* tile, const Complex* v) {
    const int rank = output_item().rank, half_turns = LAST_TURNS / 2;
    UNROLL
    for (int i = 0; i < half_turns * LAST_RADIX; ++i) {
        const int turn = i % LAST_TURNS, r = i / LAST_TURNS;
        const Complex *own = v + turn * LAST_RADIX, *twin = v + (turn + half_turns) % LAST_TURNS * LAST_RADIX;
        args->mirror = twin[LAST_RADIX - 1 - r];
        // Butterfly 0 and the middle one are their own twins.
        if (turn == 0 && rank == 0) args->mirror = own[(LAST_RADIX - r) % LAST_RADIX];
        if (turn == half_turns && rank == 0) args->mirror = own[LAST_RADIX - 1 - r];
        tile_output(args, tile, 0, last_butterfly(rank + turn * ITEMS, turn) + r * LAST_SPAN, own[r]);
    }
    args->mirror = v[LAST_RADIX % 2 * half_turns * LAST_RADIX + LAST_RADIX / 2];
    if (rank == 0) tile_output(args, tile, 0, TILE_SIZE / 2, args->mirror);
}

INLINE void transform_tile(Args* args, const Tile* tile, bool wanted) {
    Complex v[POINTS_PER_ITEM];
    // Frames start at any sample. One branch around all the loads keeps them wide where they can be.
    if (LOAD_PACKED && (size_t)args->input % (2 * INPUT_BYTES) == 0) {
        args->aligned = true;
        load_tile(args, tile, v);
    } else {
        load_tile(args, tile, v);
    }
    if (RING_SIZE == 0) prefetch_row(args, args->later_input, input_item().rank);
    if (LOAD_HALVES)
        prefetch_row(args, args->later_input + valid_results(args) * INPUT_BYTES, input_item().rank);
    if (CONVOLVE) {
        run_passes(args, v, BEFORE_FILTER);
        EACH_BUTTERFLY(b, own, input_item(), LAST_RADIX) {
            UNROLL
            for (int r = 0; r < LAST_RADIX; ++r) v[own + r] = filtered(args, b + r * LAST_SPAN, v[own + r]);
        }
        // With equal radices, each work-item already holds the points that it starts with.
        if (FIRST_RADIX != LAST_RADIX) {
            SYNCHRONIZE();
            exchange(args, v, input_item(), LAST_RADIX, LAST_SPAN, FIRST_RADIX, 0);
        }
    }
    run_passes(args, v, CONVOLVE ? AFTER_FILTER : ONLY);
    if ((UNTANGLE && !OWN_MIRRORS) || BANDS) SYNCHRONIZE();
    if (OWN_MIRRORS && wanted) give_mirrored_results(args, tile, v);
    if (!OWN_MIRRORS) give_results(args, tile, v, wanted);
}
