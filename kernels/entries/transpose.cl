// Swaps the two axes of each row, which has `shape.columns` values along the faster one. It brings an axis
// that no outer pass can transform to the end, and back. The values are moved as they are.

#define SIDE TRANSPOSE_SQUARE
#define MOVE_IF_SIZE_OF(type)                              \
    if ((INPUT_BYTES << INPUT_IS_COMPLEX) == sizeof(type)) \
    ((global type*)args->output)[x * height + y] = ((const global type*)args->input)[y * width + x]

INLINE void entry(Args* args) {
    const index_t width = args->shape.columns, height = args->shape.input_size / width;
    const uint across = DIVIDE_UP(width, SIDE), down = DIVIDE_UP(height, SIDE), group = args->group;
    select_input(args, group / across / down);
    select_output(args, group / across / down);
    const index_t left = group % across * SIDE, top = group / across % down * SIDE;
    for (int i = get_local_id(0); i < SIDE * SIDE; i += ITEMS) {
        const index_t x = left + i / SIDE, y = top + i % SIDE;
        if (x >= width || y >= height) continue;
        MOVE_IF_SIZE_OF(uchar);
        MOVE_IF_SIZE_OF(ushort);
        MOVE_IF_SIZE_OF(uint);
        MOVE_IF_SIZE_OF(uint2);
        MOVE_IF_SIZE_OF(uint4);
    }
}
