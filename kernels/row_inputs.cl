// The inputs of a tile that is a whole row, for any `Task` with a job.

INLINE void tile_inputs(const Task* task, Complex* v, const int radix, const index_t first, const int stride) {
    UNROLL for (int r = 0; r < radix; ++r) v[r] = load_run(&task->job, first + r * stride);
}

INLINE Complex tile_filter(const Task* task, const index_t point) { return interleaved_table(task->job.filter, point); }
