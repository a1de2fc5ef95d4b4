// The filter bank of rows that are too long for a tile, from values in global memory.

INLINE void entry(Args* args) {
    const Slice slice = slice_of(args, args->rows.bands);
    select_input(args, slice.row);
    select_output(args, slice.row);
    EACH_VECTOR(band, slice) {
        reals sum;
        sum_bands(args, 0, band / LANES, &sum);
        write_reals(args, args->output, band, compress(args, sum), 0, slice.end);
    }
}
