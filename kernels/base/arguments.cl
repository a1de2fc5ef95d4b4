// The kernel's arguments as one value that the stages pass along, and single numbers of the stored rows.

#define TABLE_MEMBER(type, name) const global type* name;

typedef struct {
    Shape shape;
    RowRange rows;
    const global char* all_input;
    global char* all_output;
    local Complex* workspace;  // the work-group's local memory, which the schedule lays out
    local Complex* rings;      // more of it, for a synthesis or cross spectra
    uint group;                // the work-group's index
    real scale, preemphasis, log_floor, log_factor, log_offset, power_offset;
    TABLES(TABLE_MEMBER)
    const global int* parameters;  // of a general program

    // What is being worked on.
    const global char* input;
    global char* output;
    const global char* later_input;               // with PREFETCH_ROWS
    index_t column;                               // the first of the tile's, in an outer pass
    local real* bins;                             // where the row's values wait for a filter bank
    local reals *stacked_input, *stacked_output;  // see stacked_access.cl
    bool aligned;                                 // pairs of input numbers can be loaded as one
    bool adds;                                    // the output row holds earlier frames of its pool
    Complex mean;
    Complex mirror;                    // of the result that is being stored, with OWN_MIRRORS
    count_t filter_start;              // of the row's own in that table
    bool padded;                       // the row has padding that does not read as 0 by itself
    count_t signal_begin, signal_end;  // its other bytes, from `input`
} Args;

// The samples from a block of overlap-save to the next, or from its first half to its second.
INLINE index_t valid_results(const Args* args) { return args->rows.kept * args->rows.decimation; }

INLINE uint frame_of(const Args* args, uint row) {
    return args->rows.channels == 1 ? row : row / (uint)args->rows.channels;
}

INLINE void select_input(Args* args, uint row) {
    const bool partner = PARTNERED && row % 2 != 0;
    if (PARTNERED) row /= 2;
    const uint frame = frame_of(args, row), channel = row - frame * (uint)args->rows.channels;
    const count_t start = args->rows.input_offset + frame * args->rows.frame_stride;
    const count_t plane = partner ? args->rows.partner_offset + channel * args->rows.partner_stride
                                  : channel * args->rows.channel_stride;
    args->input = args->all_input + (plane + start) * (INPUT_BYTES << INPUT_IS_COMPLEX);
    // With a branch for a single filter, NVIDIA's compiler gives some programs a wild address here.
    if (CONVOLVE && !LOAD_CHIRP)
        args->filter_start = (count_t)(channel % GREATER((uint)args->rows.filters, 1U)) * args->shape.points;
    if (INPUT_TYPE != U8) return;
    const count_t end = start + args->shape.input_size + (LOAD_HALVES ? valid_results(args) : 0);
    args->padded = start < args->rows.signal_begin || end > args->rows.signal_end;
    args->signal_begin = (args->rows.signal_begin - start) * (1 << INPUT_IS_COMPLEX);
    args->signal_end = (args->rows.signal_end - start) * (1 << INPUT_IS_COMPLEX);
}

INLINE void select_output(Args* args, uint row) {
    count_t first = (count_t)row * (BANDS ? args->rows.bands : args->shape.output_size);
    if (STORE_VALID) {
        const count_t first_row = frame_of(args, row) * (uint)args->rows.channels;
        first = first_row * (args->rows.kept << STORE_HALVES) + (row - first_row);
    }
    args->output =
        args->all_output + (args->rows.output_offset + first) * (OUTPUT_BYTES << OUTPUT_IS_COMPLEX);
}

// The input rows of a pooled row: `frames` of them from `first`, as many apart as there are channels.
typedef struct {
    uint first, frames;
} Pool;

INLINE Pool pool_of(const Args* args, uint row) {
    const uint channels = args->rows.channels, pool = frame_of(args, row);
    const count_t first_frame = pool * args->rows.step;
    return (Pool){first_frame * channels + (row - pool * channels),
                  LESSER(args->rows.step, args->rows.frames - first_frame)};
}

// The selected row, less its first `numbers`.
INLINE const global char* input_from(const Args* args, count_t numbers) {
    return args->input + numbers * INPUT_BYTES;
}
INLINE global char* output_from(const Args* args, count_t numbers) {
    return args->output + numbers * OUTPUT_BYTES;
}

// The numbers of a row that are to be read: its first `count`, less any padding.
typedef struct {
    index_t low, high;
} Bounds;

INLINE bool is_padded(const Args* args) { return (GENERAL || INPUT_TYPE == U8) && args->padded; }

INLINE Bounds bounds_of(const Args* args, const global char* row, index_t count) {
    if (!is_padded(args)) return (Bounds){0, count};
    const count_t low = args->signal_begin - (row - args->input),
                  high = args->signal_end - (row - args->input);
    return (Bounds){LESSER(GREATER(low, 0), count), LESSER(GREATER(high, 0), count)};
}

#define INPUT_ZERO ((real)TWICE_ZERO / 2)

INLINE real read_number(int type, real zero, const global char* row, index_t i) {
    if (type == S8) return row[i];
    if (type == U8) return ((const global uchar*)row)[i] - zero;
    if (type == S16) return ((const global short*)row)[i];
    if (type == F16) return vload_half(i, (const global half*)row);
    return type == F32 ? ((const global float*)row)[i] : ((const global real*)row)[i];
}

INLINE void write_number(bool in_f16, global char* row, index_t i, real x) {
    if (in_f16) vstore_half_rte((float)x, i, (global half*)row);
    if (!in_f16) ((global real*)row)[i] = x;
}
