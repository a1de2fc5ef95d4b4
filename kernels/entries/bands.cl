// The filter bank of rows that are too long for a tile, from values in global memory.

INLINE void entry(Args* args) {
    const Slice slice = slice_of(args, args->rows.bands);
    select_input(args, slice.row);
    select_output(args, slice.row);
    store_shared_bands(args, slice.first, slice.end, (local reals*)args->workspace);
}
