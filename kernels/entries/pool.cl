// The sum or the maximum of each `rows.step` consecutive frames, channel by channel.

// A CPU takes several vectors down the frames together, so that it uses whole cache lines.
#define VECTORS (SERIAL ? 8 : 1)

INLINE void entry(Args* args) {
    const index_t width = args->shape.output_size;
    const Slice slice = slice_of(args, width);
    const Pool pool = pool_of(args, slice.row);
    select_input(args, pool.first);
    select_output(args, slice.row);
    for (index_t k = slice.first + get_local_id(0); k < slice.end; k += ITEMS * LANES * VECTORS) {
        reals results[VECTORS];
        for (count_t frame = 0; frame < pool.frames; ++frame) {
            UNROLL
            for (int i = 0; i < VECTORS; ++i) {
                const reals x =
                    read_reals(args, input_from(args, frame * args->rows.frame_stride), k + i * LANES, width);
                results[i] = frame == 0 ? x : pooled(args, results[i], x);
            }
        }
        UNROLL
        for (int i = 0; i < VECTORS; ++i)
            write_reals(args, args->output, k + i * LANES, results[i], 0, slice.end);
    }
}
