// The group schedule, for GPUs: ITEMS work-items share a tile and hold it in their registers.
// The passes are Stockham's, so no reordering follows, and local memory only serves the exchange between
// them.

// After the last exchange, its memory serves the steps that follow the transform.
typedef union {
    real2 points[BATCH * TILE_STRIDE];
    struct {
        real4 values[BATCH * VALUE_STRIDE / 4 + 1];
        real2 mirrors[BATCH * MIRROR_STRIDE + 1];
    } after;
} Workspace;

// A work-item's tile within the group, and its rank among that tile's work-items.
typedef struct {
    int slot, item;
} Seat;

// Neighbouring work-items must touch neighbouring addresses: across the tiles for columns, else along one.
INLINE Seat seat_of(bool across) {
    const uint id = get_local_id(0) % GROUP_SIZE;
    const Seat seat = {across ? id % BATCH : id / ITEMS, across ? id / BATCH : id % ITEMS};
    return seat;
}

INLINE Seat input_seat(void) { return seat_of(COLUMNS); }
INLINE Seat output_seat(void) { return seat_of(COLUMNS && !TRANSPOSED); }

// The group's tasks run side by side. Surplus ones repeat the last and store nothing, since all must reach
// the barriers.
#define EACH_TASK(first, extent) for (uint first = get_group_id(0) * BATCH, once = 1; once; once = 0)

INLINE local real2* tile_memory(local Workspace* workspace, int slot) {
    return workspace->points + slot * TILE_STRIDE;
}

INLINE local real* value_memory(local Workspace* workspace, int slot) {
    return (local real*)workspace->after.values + slot * VALUE_STRIDE;
}

INLINE local real2* mirror_memory(local Workspace* workspace, int slot) {
    return workspace->after.mirrors + slot * MIRROR_STRIDE;
}

INLINE Complex mirror_run(const Job* job, local Workspace* workspace, int point) {
    return broadcast(mirror_memory(workspace, output_seat().slot)[point]);
}

// Runs a statement for each butterfly b of a pass that this work-item does, with its points at `own`.
#define TURNS(radix) DIVIDE_UP(TILE / (radix), ITEMS)
#define EACH_BUTTERFLY(b, own, seat, radix)                                                      \
    UNROLL                                                                                       \
    for (int own = 0, b = (seat).item; own < TURNS(radix) * (radix); own += (radix), b += ITEMS) \
        if (b < TILE / (radix))

// Hands the results of a pass (radix `from`, which began at `span`) to the owners of a pass of radix `to`.
// Each finished sub-transform is followed by `padding` unused points, to spread them over the banks.
INLINE void exchange(local Workspace* workspace, Complex* v, Seat writer, Seat reader, int from, int span,
                     int to, int padding) {
    const int block = span * from, pitch = block + padding;
    EACH_BUTTERFLY(b, own, writer, from) {
        local real2* target = tile_memory(workspace, writer.slot) + (uint)b / span * pitch + (uint)b % span;
        UNROLL
        for (int r = 0; r < from; ++r) target[r * span] = (real2)(v[own + r].re, v[own + r].im);
    }
    SYNCHRONIZE();
    EACH_BUTTERFLY(b, own, reader, to) {
        const local real2* source = tile_memory(workspace, reader.slot) + b + (uint)b / block * padding;
        UNROLL
        for (int r = 0; r < to; ++r)
            v[own + r] = broadcast(source[r * (TILE / to + TILE / to / block * padding)]);
    }
}

INLINE void pass(const Job* job, local Workspace* workspace, Complex* v, bool final, bool memory_in_use,
                 int radix, int span, int twiddles, int previous_radix, int padding) {
    const Seat seat = final && span * radix == TILE ? output_seat() : input_seat();
    if (span > 1) {
        if (memory_in_use || span > previous_radix) SYNCHRONIZE();
        exchange(workspace, v, input_seat(), seat, previous_radix, span / previous_radix, radix, padding);
    }
    EACH_BUTTERFLY(b, own, seat, radix) {
        if (span > 1) apply_twiddles(v + own, radix, job->twiddles, twiddles + (uint)b % span, span, 0);
        dft(v + own, radix);
    }
}

INLINE void load_tile(const Task* task, Complex* v) {
    EACH_BUTTERFLY(b, own, input_seat(), FIRST_RADIX)
        tile_inputs(task, v + own, FIRST_RADIX, b, TILE / FIRST_RADIX);
}

// A work-item's result number i, in rising order of their points: the pieces of a line of memory should be
// written close together.
INLINE int result_butterfly(int i) { return output_seat().item + i % TURNS(LAST_RADIX) * ITEMS; }
INLINE int result_point(int i) { return result_butterfly(i) + i / TURNS(LAST_RADIX) * (TILE / LAST_RADIX); }
INLINE int result_register(int i) { return i % TURNS(LAST_RADIX) * LAST_RADIX + i / TURNS(LAST_RADIX); }

#define EACH_RESULT(i, job)                                  \
    UNROLL                                                   \
    for (int i = 0; i < TURNS(LAST_RADIX) * LAST_RADIX; ++i) \
        if (result_butterfly(i) < TILE / LAST_RADIX && is_result(job, result_point(i)))

INLINE void give_results(const Job* job, const Task* task, local Workspace* workspace, Complex* v,
                         bool wanted) {
#if CONVOLVE
    EACH_RESULT(i, job) v[result_register(i)] = result_at(job, result_point(i), v[result_register(i)]);
#endif
#if UNTANGLE
    // The lower half stays in registers, so only the upper passes through local memory.
    const int count = COLUMNS ? TILE : job->shape.points;
    const Mirror mirror = tile_mirror(task);
    EACH_RESULT(i, job) {
        const int point = result_point(i);
        const Complex z = v[result_register(i)];
        if (2 * point >= count)
            mirror_memory(workspace, mirror.slot)[mirror.end - point] = (real2)(z.re, z.im);
    }
    SYNCHRONIZE();
#endif
    // One branch around all the results lets the loads for each start before the one before is stored.
    if (!wanted) return;
    EACH_RESULT(i, job) {
        const int point = result_point(i);
#if UNTANGLE
        if (2 * point > count || (2 * point == count && mirror.end != count)) continue;
#endif
        tile_output(task, 0, point, v[result_register(i)]);
    }
}

INLINE void transform_loaded(const Job* job, const Task* task, local Workspace* workspace, Complex* v) {
    const int last_span = TILE / LAST_RADIX;
#if CONVOLVE
#define FIRST_TRANSFORM(radix, span, twiddles, previous, padding) \
    pass(job, workspace, v, false, false, radix, span, twiddles, previous, padding);
    PASSES(FIRST_TRANSFORM)
    EACH_BUTTERFLY(b, own, input_seat(), LAST_RADIX) {
        UNROLL
        for (int r = 0; r < LAST_RADIX; ++r) v[own + r] = filtered(task, b + r * last_span, v[own + r]);
    }
    // With equal radices, each work-item already holds the points that it starts with.
    if (FIRST_RADIX != LAST_RADIX) {
        SYNCHRONIZE();
        exchange(workspace, v, input_seat(), input_seat(), LAST_RADIX, last_span, FIRST_RADIX, 0);
    }
#endif
#define FINAL_TRANSFORM(radix, span, twiddles, previous, padding) \
    pass(job, workspace, v, true, CONVOLVE, radix, span, twiddles, previous, padding);
    PASSES(FINAL_TRANSFORM)
    if (UNTANGLE || BANDS) SYNCHRONIZE();
}

INLINE void transform_tile(Job* job, const Task* task, local Workspace* workspace, bool wanted) {
    Complex v[POINTS_PER_ITEM];
#if LOAD_PACKED
    // Frames start at any sample. One branch around all the loads keeps them wide where they can be.
    if ((size_t)job->input % (2 * INPUT_BYTES) == 0) {
        job->aligned = true;
        load_tile(task, v);
    } else
#endif
        load_tile(task, v);
    transform_loaded(job, task, workspace, v);
    give_results(job, task, workspace, v, wanted);
}
