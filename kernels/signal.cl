// What the two overlap-add kernels share: the last step of librosa.istft.

// Divides by the sum of the squared windows, wherever there is any.
INLINE reals unweight(const reals sum, const reals coverage) { return sum / (coverage > FLT_MIN ? coverage : (reals)1); }

// Writes the lanes `step` samples apart, into a signal whose channels are interleaved.
INLINE void scatter_samples(const Job* job, const uint channel, const count_t first, const int step, const int part,
                            const reals x, const count_t samples) {
    for (int lane = 0; lane < LANES && first + lane * step < samples; ++lane) {
        const count_t place = (first + lane * step) * job->extent.channels + channel;
        write_number(job->output + place * (OUTPUT_IS_COMPLEX ? 2 : 1), part, LANE(x, lane));
    }
}
