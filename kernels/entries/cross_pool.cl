// The cross spectra of each `rows.step` consecutive frames, channel by channel. An input row is the bins of a
// frame, followed by those of its partner.

INLINE void entry(Args* args) {
    const index_t bins = args->shape.output_size / CROSS_SPECTRA;
    const Slice slice = slice_of(args, bins);
    const Pool pool = pool_of(args, slice.row);
    select_input(args, pool.first);
    select_output(args, slice.row);
    const global char* first_frame = args->input;
    EACH_VECTOR(k, slice) {
        reals sums[CROSS_SPECTRA] = {0};
        for (count_t frame = 0; frame < pool.frames; ++frame) {
            args->input = first_frame + 2 * frame * args->rows.frame_stride * INPUT_BYTES;
            add_cross_spectra(sums, read_stored(args, k, bins), read_stored(args, bins + k, 2 * bins));
        }
        write_cross_spectra(args, k, sums, bins);
    }
}
