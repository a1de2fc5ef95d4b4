// What the two overlap-add kernels share: the last step of librosa.istft.

// Divides by the sum of the squared windows, wherever there is any.
INLINE reals unweight(reals sum, reals coverage) { return sum / (coverage > FLT_MIN ? coverage : (reals)1); }

// Writes the lanes `step` samples apart, into a signal whose channels are interleaved.
INLINE void scatter_samples(const Job* job, uint channel, count_t first, int step, int part, reals x,
                            count_t samples) {
    for (int lane = 0; lane < LANES && first + lane * step < samples; ++lane) {
        const count_t place = (first + lane * step) * job->extent.channels + channel;
        write_number(job->output + place * (OUTPUT_IS_COMPLEX ? 2 : 1), part, LANE(x, lane));
    }
}
