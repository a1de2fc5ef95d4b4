// For entries without a tile: a work-group takes a slice of one row, and its work-items take vectors in turn.

#define WORKSPACE_SIZE (REMOVE_MEAN || BANDS ? ITEMS : 1)

typedef struct {
    uint row;
    index_t first, end;
} Slice;

INLINE Slice slice_of(const Args* args, index_t row_size) {
    const uint slices = DIVIDE_UP(row_size, args->shape.slice);
    const index_t first = args->group % slices * args->shape.slice;
    return (Slice){args->group / slices, first, LESSER(first + args->shape.slice, row_size)};
}

#define EACH_VECTOR(k, slice) \
    for (index_t k = (slice).first + get_local_id(0) * LANES; k < (slice).end; k += ITEMS * LANES)
