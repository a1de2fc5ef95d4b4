// The parameters that every kernel takes, gathered into one value that the stages pass along.

#ifdef SHAPE
#define SHAPE_PARAMETER
#else
#define SHAPE_PARAMETER , const Shape shape
#endif

// The tables are in the order of `TableSlot` on the host. A kernel gets null for those it does not use.
#define KERNEL                                                                                          \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run(                            \
        const global INPUT* restrict input, global OUTPUT* restrict output, const Extent extent,        \
        const real4 factors, Table twiddles, Table roots, Table lane_roots, Table window, Table halves, \
        Table chirp, Table filter, Table weights, const global int* restrict order,                     \
        const global int* restrict bands SHAPE_PARAMETER)

typedef const global real* restrict Table;

typedef struct {
    Shape shape;
    Extent extent;
    real scale, preemphasis, log_floor, log_factor;
    const global real *twiddles, *roots, *lane_roots, *window, *halves, *chirp, *filter, *weights;
    const global int *order, *bands;
    const global INPUT* input;  // the whole buffer, until `select_input` makes it a row
    global OUTPUT* output;
    bool aligned;  // pairs of input numbers can be loaded as one
    Complex mean;
} Job;

#ifndef SHAPE
#define SHAPE shape
#endif

#define JOB_MEMBERS                                                                                         \
    SHAPE, extent, factors.x, factors.y, factors.z, factors.w, twiddles, roots, lane_roots, window, halves, \
        chirp, filter, weights, order, bands, input, output

INLINE void select_input(Job* job, uint row) {
    const uint channels = job->extent.channels;
    const uint frame = channels == 1 ? row : row / channels;
    const count_t first = job->extent.input_offset + frame * job->extent.frame_stride +
                          (row - frame * channels) * job->extent.channel_stride;
    job->input += first * (INPUT_IS_COMPLEX ? 2 : 1);
}

INLINE void select_output(Job* job, uint row) {
    job->output +=
        (job->extent.output_offset + (count_t)row * job->shape.output_size) * (OUTPUT_IS_COMPLEX ? 2 : 1);
}
