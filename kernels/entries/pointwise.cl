// The load and store stages with no transform between them: for the steps that an outer pass cannot fuse.

INLINE void entry(Args* args) {
    const Slice slice = slice_of(args, UNTANGLE ? lower_bins(args) : stored_points(args));
    select_input(args, slice.row);
    select_output(args, slice.row);
    if (REMOVE_MEAN) find_mean(args, get_local_id(0), (local real2*)args->workspace);
    EACH_VECTOR(k, slice) {
        if (UNTANGLE) store_untangled(args, k, load_vector(args, k), load_vector(args, mirror_of(args, k)));
        if (!UNTANGLE) store_vector(args, k, load_vector(args, k), 0, stored_points(args));
    }
}
