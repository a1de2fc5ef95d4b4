// Rows of two tiles, in one pass over memory. A row has two tasks, and each folds all of it onto one tile:
// the sum of its halves gives the even bins, and their turned difference the odd ones. The second task finds
// the row in the cache.

struct Task {
    Job job;
    int odd;
};

INLINE void tile_inputs(const Task* task, Complex* v, int radix, index_t first, int stride) {
    const Job* job = &task->job;
    const Complex base = interleaved_table(job->roots, task->odd * first);
    UNROLL
    for (int r = 0; r < radix; ++r) {
        const int point = first + r * stride;
        const Complex folded =
            add_scaled(load_run(job, point), load_run(job, point + TILE), 1 - 2 * task->odd);
        v[r] = multiply(
            folded, r == 0 ? base : multiply(base, interleaved_table(job->roots, task->odd * r * stride)));
    }
}

INLINE void tile_output(const Task* task, int lane, index_t point, Complex z) {
    store_run(&task->job, 2 * point + task->odd, z, 0, stored_points(&task->job));
}

KERNEL {
    local Workspace workspace;
    const uint wanted = get_group_id(0) * BATCH + input_seat().slot,
               number = LESSER(wanted, extent.tasks - 1);
    Task task = {{JOB_MEMBERS}, number % 2};
    select_input(&task.job, number / 2);
    select_output(&task.job, number / 2);
    transform_tile(&task.job, &task, &workspace, number == wanted);
}
