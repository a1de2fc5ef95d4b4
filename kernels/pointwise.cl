// The load and store stages with no transform between them: for the steps that an outer pass cannot fuse.

KERNEL {
    Job job = {JOB_MEMBERS};
    const Slice slice = slice_of(&job, UNTANGLE ? lower_bins(&job) : stored_points(&job));
    select_input(&job, slice.row);
    select_output(&job, slice.row);
#if REMOVE_MEAN
    local real2 partials[ITEMS];
    find_mean(&job, get_local_id(0), partials);
#endif
    EACH_RUN(k, slice) {
#if UNTANGLE
        store_untangled(&job, k, load_run(&job, k), load_run(&job, mirror_of(&job, k)));
#else
        store_run(&job, k, load_run(&job, k), 0, stored_points(&job));
#endif
    }
}
