// The last step of librosa.istft: windowed frames added up at a hop, over the sum of the squared windows.
// Each sample gathers its frames in rising order, so it does not depend on how the stream was cut.

INLINE reals window_at(const Job* job, const index_t first) {
    // The table starts with padding too, for a run that begins before the frame.
    return *(const global unaligned_reals*)(job->window + TABLE_PADDING + first);
}

INLINE Complex overlap_add(const Job* whole, const uint channel, const index_t sample) {
    const index_t length = whole->shape.input_size, hop = whole->extent.step;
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
    const reals divisor = coverage > (real)FLT_MIN ? coverage : (reals)1;
    return complex_of(sum.re / divisor, sum.im / divisor);
}

KERNEL {
    Job job = OPEN_JOB;
    const index_t samples = (extent.frames - 1) * extent.step + job.shape.input_size;
    const Slice slice = slice_of(&job, samples);
    select_output(&job, 0);
    EACH_RUN(sample, slice) {
        Complex z = overlap_add(&job, slice.row, sample);
        if (extent.channels == 1) {
            write_values(&job, sample, z, 0, samples);
            continue;
        }
        for (int lane = 0; lane < LESSER(LANES, samples - sample); ++lane) {
            const index_t place = (sample + lane) * extent.channels + slice.row;
            write_number(job.output, OUTPUT_IS_COMPLEX ? 2 * place : place, LANE(z.re, lane));
            if (OUTPUT_IS_COMPLEX) write_number(job.output, 2 * place + 1, LANE(z.im, lane));
        }
    }
}
