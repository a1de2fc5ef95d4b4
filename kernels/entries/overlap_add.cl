// Adds up frames from global memory, for any length and hop; synthesis.cl fuses this where it can.
// Each sample gathers its frames in rising order, so it does not depend on how the stream was cut.

INLINE Complex overlap_add(Args* args, uint channel, index_t sample) {
    const index_t length = args->shape.input_size, hop = args->shape.hop;
    const index_t last = LESSER((sample + LANES - 1) / hop, args->rows.frames - 1);
    Complex sum = zero();
    reals coverage = 0;
    for (index_t frame = sample < length ? 0 : (sample - length) / hop + 1; frame <= last; ++frame) {
        select_input(args, frame * args->rows.channels + channel);
        const index_t first = sample - frame * hop;
        // This table starts with padding too, for a vector that begins before the frame.
        const reals weight = *(const global unaligned_reals*)(args->window + TABLE_PADDING + first);
        sum = add(sum, scale(read_values(args, first), weight));
        coverage += weight * weight;
    }
    return complex_of(unweight(sum.x, coverage), unweight(sum.y, coverage));
}

INLINE void entry(Args* args) {
    const index_t samples = (args->rows.frames - 1) * args->shape.hop + args->shape.input_size;
    const Slice slice = slice_of(args, samples);
    select_output(args, 0);
    EACH_VECTOR(sample, slice) {
        const Complex z = overlap_add(args, slice.row, sample);
        if (args->rows.channels == 1) {
            write_values(args, sample, z, 0, samples);
        } else {
            scatter_samples(args, slice.row, sample, 1, 0, z.x, samples);
            if (OUTPUT_IS_COMPLEX) scatter_samples(args, slice.row, sample, 1, 1, z.y, samples);
        }
    }
}
