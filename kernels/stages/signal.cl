// What the two overlap-add kernels share: the last step of librosa.istft.

// Divides by the sum of the squared windows, wherever there is any.
INLINE reals unweight(reals sum, reals coverage) { return sum / (coverage > FLT_MIN ? coverage : (reals)1); }

// Writes the lanes `step` samples apart, into the real or imaginary `part` of interleaved channels.
INLINE void scatter_samples(const Args* args, uint channel, count_t first, int step, int part, reals x,
                            count_t samples) {
    for (int lane = 0; lane < LANES && first + lane * step < samples; ++lane) {
        const count_t place = (first + lane * step) * args->rows.channels + channel;
        write_number(OUTPUT_IS_HALF, output_from(args, place << OUTPUT_IS_COMPLEX), part, LANE(x, lane));
    }
}
