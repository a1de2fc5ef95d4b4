// What the host tells a kernel. Both C++ and OpenCL C read this file; each defines index_t and count_t first.

// Zeros after each table, so that a run may start at its end.
#define TABLE_PADDING 16

// The sizes of one row's work. They are compiled in, except where many lengths share a program.
// Sizes count values, a complex one as one. On a strided axis they include the axes after it.
typedef struct {
    index_t points;          // of the complex sequence: half the length of a packed real one
    index_t input_size;      // of a stored row
    index_t input_used;      // the rest reads as zeros
    index_t input_rotation;  // undoes a shift
    index_t output_size;
    index_t output_rotation;  // shifts
    index_t chirp_size;
    index_t columns;    // tiles in a row of an outer pass
    index_t span;       // between the results of one such tile
    index_t inner;      // neighbouring columns that share their twiddles
    index_t root_step;  // of this pass in the table of roots
    index_t root_bits;  // of the index that pick from the fine half of that table
    index_t hop;        // of an overlap-add
    index_t slice;      // points to a work-group, in kernels without a tile
} Shape;

// Which rows a launch works on.
typedef struct {
    count_t tasks;
    count_t frames;
    count_t channels;
    count_t input_offset;
    count_t frame_stride;
    count_t channel_stride;
    count_t output_offset;
    count_t step;     // frames to a pool, or to a strip of a synthesis
    count_t streams;  // the output is too large to stay in the cache
} Extent;
