// Adds up frames from global memory, for any length and hop; synthesis.cl fuses this where it can.
// Each sample gathers its frames in rising order, so it does not depend on how the stream was cut.

INLINE reals window_at(const Job* job, index_t first) {
    // The table starts with padding too, for a run that begins before the frame.
    return *(const global unaligned_reals*)(job->window + TABLE_PADDING + first);
}

INLINE Complex overlap_add(const Job* whole, uint channel, index_t sample) {
    const index_t length = whole->shape.input_size, hop = whole->shape.hop;
    const index_t last = LESSER((sample + LANES - 1) / hop, whole->extent.frames - 1);
    Complex sum = zero();
    reals coverage = 0;
    for (index_t frame = sample < length ? 0 : (sample - length) / hop + 1; frame <= last; ++frame) {
        Job job = *whole;
        select_input(&job, frame * job.extent.channels + channel);
        const reals weight = window_at(&job, sample - frame * hop);
        sum = add(sum, scale(read_values(&job, sample - frame * hop), weight));
        coverage += weight * weight;
    }
    return complex_of(unweight(sum.re, coverage), unweight(sum.im, coverage));
}

KERNEL {
    Job job = {JOB_MEMBERS};
    const index_t samples = (extent.frames - 1) * job.shape.hop + job.shape.input_size;
    const Slice slice = slice_of(&job, samples);
    select_output(&job, 0);
    EACH_RUN(sample, slice) {
        const Complex z = overlap_add(&job, slice.row, sample);
        if (extent.channels == 1) {
            write_values(&job, sample, z, 0, samples);
        } else {
            scatter_samples(&job, slice.row, sample, 1, 0, z.re, samples);
            if (OUTPUT_IS_COMPLEX) scatter_samples(&job, slice.row, sample, 1, 1, z.im, samples);
        }
    }
}
