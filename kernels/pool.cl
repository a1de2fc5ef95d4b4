// The sum or the maximum of each `extent.step` consecutive frames, channel by channel.

#define RUNS_AT_ONCE (LANES == 1 ? 1 : 8)

// The maximum keeps a NaN, as np.maximum does.
INLINE reals pooled(reals a, reals b) { return POOL_MAX ? (a > b || a != a ? a : b) : a + b; }

KERNEL {
    Job job = {JOB_MEMBERS};
    const index_t width = job.shape.output_size;
    const Slice slice = slice_of(&job, width);
    const count_t first_frame = slice.row / extent.channels * extent.step;
    const count_t frames = LESSER(extent.step, extent.frames - first_frame);
    select_input(&job, first_frame * extent.channels + slice.row % extent.channels);
    select_output(&job, slice.row);
    // A CPU takes several runs down the frames together, so that it uses whole cache lines.
    for (index_t k = slice.first + get_local_id(0); k < slice.end; k += ITEMS * LANES * RUNS_AT_ONCE) {
        reals results[RUNS_AT_ONCE];
        for (count_t frame = 0; frame < frames; ++frame) {
            UNROLL
            for (int run = 0; run < RUNS_AT_ONCE; ++run) {
                const reals x = read_reals(job.input + frame * extent.frame_stride, k + run * LANES, width);
                results[run] = frame == 0 ? x : pooled(results[run], x);
            }
        }
        UNROLL
        for (int run = 0; run < RUNS_AT_ONCE; ++run)
            write_reals(job.output, k + run * LANES, results[run], 0, slice.end);
    }
}
