// The kernel's arguments as one value that the stages pass along, and single numbers of the stored rows.

#define TABLE_MEMBER(type, name) const global type* name;

typedef struct {
    Shape shape;
    RowRange rows;
    const global char* all_input;
    global char* all_output;
    local Complex* workspace;  // the work-group's local memory, which the schedule lays out
    local Complex* rings;      // more of it, for a synthesis
    uint group;                // the work-group's index
    real scale, preemphasis, log_floor, log_factor;
    TABLES(TABLE_MEMBER)
    const global int* parameters;  // of a general program

    // What is being worked on.
    const global char* input;
    global char* output;
    index_t column;    // the first of the tile's, in an outer pass
    local real* bins;  // where the row's values wait for a filter bank
    bool aligned;      // pairs of input numbers can be loaded as one
    Complex mean;
} Args;

INLINE void select_input(Args* args, uint row) {
    const uint channels = args->rows.channels;
    const uint frame = channels == 1 ? row : row / channels;
    const count_t first = args->rows.input_offset + frame * args->rows.frame_stride +
                          (row - frame * channels) * args->rows.channel_stride;
    args->input = args->all_input + first * (INPUT_BYTES << INPUT_IS_COMPLEX);
}

INLINE void select_output(Args* args, uint row) {
    const count_t first =
        args->rows.output_offset + (count_t)row * (BANDS ? args->rows.bands : args->shape.output_size);
    args->output = args->all_output + first * (OUTPUT_BYTES << OUTPUT_IS_COMPLEX);
}

// The selected row, less its first `numbers`.
INLINE const global char* input_from(const Args* args, count_t numbers) {
    return args->input + numbers * INPUT_BYTES;
}
INLINE global char* output_from(const Args* args, count_t numbers) {
    return args->output + numbers * OUTPUT_BYTES;
}

INLINE real read_number(int type, const global char* row, index_t i) {
    if (type == S16) return ((const global short*)row)[i];
    if (type == F16) return vload_half(i, (const global half*)row);
    return type == F32 ? ((const global float*)row)[i] : ((const global real*)row)[i];
}

INLINE void write_number(bool in_f16, global char* row, index_t i, real x) {
    if (in_f16) vstore_half_rte((float)x, i, (global half*)row);
    if (!in_f16) ((global real*)row)[i] = x;
}
