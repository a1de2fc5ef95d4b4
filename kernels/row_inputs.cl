// The inputs of a tile that is a whole row, for any `Task` with a job.

INLINE void tile_inputs(const Task* task, Complex* v, int radix, index_t first, int stride) {
    UNROLL
    for (int r = 0; r < radix; ++r) v[r] = load_run(&task->job, first + r * stride);
}

INLINE Complex tile_filter(const Task* task, index_t point) {
    return interleaved_table(task->job.filter, point);
}
