// Rows that fit one tile: load | transform | store, in one launch.

struct Task {
    Job job;
    local Workspace* workspace;
};

#if BANDS

// The bins wait in local memory for the filter bank.
INLINE void put_bins(const Task* task, index_t first, Complex z, index_t low, index_t high) {
    local real* values = value_memory(task->workspace, output_seat().slot);
    const reals x = measure(normalize(&task->job, z));
    if (first >= low && first + LANES <= high) {
        *(local unaligned_reals*)(values + first) = x;
    } else {
        EACH_LANE(lane)
            if (first + lane >= low && first + lane < high) values[first + lane] = LANE(x, lane);
    }
}

INLINE Piece piece_at(const Job* job, const local real* values, index_t first) {
#if LANES == 1
    return *(const local Piece*)(values + first);
#else
    return *(const local unaligned_reals*)(values + first);
#endif
}

// A work-item takes one band of BAND_ROWS rows, and its neighbours the same band of other rows. So they load
// the weights once, and finish together.
INLINE void store_all_bands(const Job* whole, local Workspace* workspace, uint first_row) {
    // The last piece of a band may reach past the bins.
    local real* own = value_memory(workspace, output_seat().slot);
    for (int k = BINS + output_seat().item; k < DIVIDE_UP(BINS, PIECE) * PIECE; k += ITEMS) own[k] = 0;
    SYNCHRONIZE();
    const int sharers = (LANES == 1 ? BATCH : 1) / BAND_ROWS, slot = get_local_id(0) % sharers;
    const int bands = whole->shape.output_size;
    for (int run = get_local_id(0) / sharers; run < DIVIDE_UP(bands, LANES); run += GROUP_SIZE / sharers) {
        reals sums[BAND_ROWS];
        sum_bands(whole, value_memory(workspace, slot), sharers * VALUE_STRIDE, run, sums);
        Job job = *whole;
        select_output(&job, first_row + slot);
        UNROLL
        for (int i = 0; i < BAND_ROWS; ++i) {
            if (first_row + slot + i * sharers >= job.extent.tasks) continue;
            write_reals(job.output + i * sharers * bands, run * LANES, compress(&job, sums[i]), 0, bands);
        }
    }
}

#else

INLINE void put_bins(const Task* task, index_t first, Complex z, index_t low, index_t high) {
    store_bins(&task->job, first, z, low, high);
}

#endif

INLINE Mirror tile_mirror(const Task* task) {
    const Mirror own = {output_seat().slot, task->job.shape.points};
    return own;
}

INLINE void tile_output(const Task* task, int lane, index_t k, Complex z) {
    const Job* job = &task->job;
#if UNTANGLE
    const BinPairs pairs = untangle(job, k, z, mirror_run(job, task->workspace, k));
    put_bins(task, k, pairs.lower, 0, lower_bins(job));
    put_bins(task, mirror_of(job, k), pairs.upper, lower_bins(job), job->shape.points + 1);
#else
    put_bins(task, k, z, 0, BANDS ? BINS : stored_points(job));
#endif
}

KERNEL {
    local Workspace workspace;
    const Seat seat = input_seat();
    const Job whole = {JOB_MEMBERS};
    EACH_TASK(first_row, extent) {
        const uint row = LESSER(first_row + seat.slot, extent.tasks - 1);
        Task task = {whole, &workspace};
        select_input(&task.job, row);
        select_output(&task.job, row);
#if REMOVE_MEAN
        find_mean(&task.job, seat.item, tile_memory(&workspace, seat.slot));
#endif
        transform_tile(&task.job, &task, &workspace, BANDS || row == first_row + seat.slot);
#if BANDS
        store_all_bands(&whole, &workspace, first_row);
#endif
    }
}
