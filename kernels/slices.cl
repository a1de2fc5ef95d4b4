// For kernels without a tile: a work-group takes `shape.slice` positions of one row.

typedef struct {
    uint row;
    index_t first, end;
} Slice;

INLINE Slice slice_of(const Job* job, index_t positions) {
    const uint slices = DIVIDE_UP(positions, job->shape.slice), group = get_group_id(0);
    const index_t first = group % slices * job->shape.slice;
    const Slice slice = {group / slices, first, LESSER(first + job->shape.slice, positions)};
    return slice;
}

#define EACH_RUN(k, slice) \
    for (index_t k = (slice).first + get_local_id(0) * LANES; k < (slice).end; k += ITEMS * LANES)
