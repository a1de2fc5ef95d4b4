// Rows that fit one tile: load | transform | store, in one launch.
// With STASHED, the spectrum waits in local memory for the steps that need more than one bin.

struct Task {
    Job job;
    local Workspace* workspace;
    bool surplus;
};

INLINE void tile_inputs(const Task* task, Complex* v, const int radix, const int first, const int stride) {
    UNROLL for (int r = 0; r < radix; ++r) v[r] = load_run(&task->job, first + r * stride);
}

INLINE Complex tile_filter(const Task* task, const int point) { return interleaved_table(task->job.filter, point); }

INLINE void tile_output(const Task* task, const int lane, const int point, const Complex result) {
    if (CONVOLVE && point >= task->job.shape.points) return;
    const Complex z = unchirp(&task->job, point, result);
    if (STASHED) {
        stash(task->workspace, point, z);
    } else if (!task->surplus) {
        store_run(&task->job, point, z, 0, stored_points(&task->job));
    }
}

#if LANES == 1
#define EACH_RUN(k, count) \
    UNROLL for (int base = 0, k = output_seat().item; base < (count); base += ITEMS, k += ITEMS) if (k < (count))
#else
#define EACH_RUN(k, count) for (int k = 0; k < (count); k += LANES)
#endif

INLINE BinPairs stashed_pairs(const Task* task, const int k) {
    const int mirror = mirror_of(&task->job, k);
    // A lone mirror of bin 0 would lie past the tile; its value does not count.
    return untangle(&task->job, k, stashed(task->workspace, k), stashed(task->workspace, LANES == 1 && k == 0 ? 0 : mirror));
}

INLINE void store_stashed(const Task* task) {
    const Job* job = &task->job;
    if (task->surplus) return;
#if UNTANGLE
    EACH_RUN(k, lower_bins(job)) store_pairs(job, k, stashed_pairs(task, k));
#else
    EACH_RUN(k, stored_points(job)) store_run(job, k, stashed(task->workspace, k), 0, stored_points(job));
#endif
}

#if BANDS
INLINE Piece piece_at(const Job* job, const local real* values, const int first) {
#if LANES == 1
    return *(const local Piece*)(values + first);
#else
    return *(const local unaligned_reals*)(values + first);
#endif
}

INLINE void put_values(const Job* job, local real* values, const int first, const Complex z, const int low, const int high) {
    const reals x = measure(normalize(job, z));
    if (first >= low && first + LANES <= high) {
        *(local unaligned_reals*)(values + first) = x;
    } else {
        EACH_LANE(lane) if (first + lane >= low && first + lane < high) values[first + lane] = LANE(x, lane);
    }
}

INLINE void measure_stashed(const Task* task, local real* values) {
    const Job* job = &task->job;
#if UNTANGLE
    EACH_RUN(k, lower_bins(job)) {
        const BinPairs pairs = stashed_pairs(task, k);
        put_values(job, values, k, pairs.lower, 0, lower_bins(job));
        put_values(job, values, pairs.upper_first, pairs.upper, lower_bins(job), BINS);
    }
#else
    EACH_RUN(k, BINS) put_values(job, values, k, stashed(task->workspace, k), 0, BINS);
#endif
}

// Neighbouring work-items take the same band of different rows, so they finish together and share the weights.
INLINE void store_all_bands(const Job* whole, local real* values, const uint first_row) {
    const int rows = LANES == 1 ? BATCH : 1, slot = get_local_id(0) % rows;
    if (first_row + slot >= whole->extent.tasks) return;
    Job job = *whole;
    select_output(&job, first_row + slot);
    for (int run = get_local_id(0) / rows; run < DIVIDE_UP(job.shape.output_size, LANES); run += ITEMS) {
        store_bands(&job, values + slot * VALUE_STRIDE, run);
    }
}
#endif

KERNEL {
    local Workspace workspace;
    const Seat seat = input_seat();
#if BANDS
    local Piece pieces[(LANES == 1 ? BATCH : 1) * VALUE_STRIDE / PIECE];
    local real* values = (local real*)pieces;
    // The last piece of a band may reach past the bins.
    if (seat.item == 0) *(local Piece*)(values + seat.slot * VALUE_STRIDE + BINS / PIECE * PIECE) = 0;
#endif
    const Job whole = OPEN_JOB;
    EACH_TASK(first_row, extent) {
        const uint row = LESSER(first_row + seat.slot, extent.tasks - 1);
        Task task = {whole, &workspace, row != first_row + seat.slot};
        select_input(&task.job, row);
        select_output(&task.job, row);
#if REMOVE_MEAN
        find_mean(&task.job, seat.item, tile_memory(&workspace, seat.slot));
#endif
        transform_tile(&task.job, &task, &workspace);
#if BANDS
        measure_stashed(&task, values + seat.slot * VALUE_STRIDE);
        SYNCHRONIZE();
        store_all_bands(&whole, values, first_row);
#elif STASHED
        store_stashed(&task);
#endif
    }
}
