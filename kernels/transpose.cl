// Swaps the two axes of each row, which has `shape.columns` values along the faster one. It brings an axis
// that no outer pass can transform to the end, and back. The values are moved as they are.

#define SQUARE 32

KERNEL {
    Job job = {JOB_MEMBERS};
    const index_t width = job.shape.columns, height = job.shape.input_size / width;
    const uint across = DIVIDE_UP(width, SQUARE), down = DIVIDE_UP(height, SQUARE), group = get_group_id(0);
    select_input(&job, group / across / down);
    select_output(&job, group / across / down);
    const index_t left = group % across * SQUARE, top = group / across % down * SQUARE;
    for (int i = get_local_id(0); i < SQUARE * SQUARE; i += ITEMS) {
        const index_t x = left + i / SQUARE, y = top + i % SQUARE;
        if (x < width && y < height) {
            ((global VALUE_BITS*)job.output)[x * height + y] =
                ((const global VALUE_BITS*)job.input)[y * width + x];
        }
    }
}
