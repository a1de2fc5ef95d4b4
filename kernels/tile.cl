// The contract between a schedule, which transforms tiles of TILE points, and a kernel, which feeds it.
// A task is one tile: a row, or one run of columns of an outer pass. A work-group does BATCH tasks.
//
// PASSES(X) lists the passes as X(radix, span, twiddles, previous_radix, padding): `span` is the product of
// the earlier radices, and `twiddles` the pass's place in that table. With CONVOLVE, the tile is transformed,
// filtered and transformed again. With UNTANGLE, the results come once all are known, and only the lower
// half; `mirror_run` has the upper.

// A kernel calls `transform_tile`, and says there whether it wants the results of this task.

typedef struct Task Task;

// v[r] = the tile's point `first + r * stride`.
INLINE void tile_inputs(const Task* task, Complex* v, int radix, index_t first, int stride);

// The filter's value for a point of the tile.
INLINE Complex tile_filter(const Task* task, index_t point);

// Takes a run of results. With TRANSPOSED they are consecutive points of the column `lane`.
INLINE void tile_output(const Task* task, int lane, index_t point, Complex z);

// With UNTANGLE: the mirror image of this tile's point p is the point `end - p` of the group's tile `slot`.
typedef struct {
    int slot, end;
} Mirror;

INLINE Mirror tile_mirror(const Task* task);

// Conjugating first makes the second forward transform an inverse one.
INLINE Complex filtered(const Task* task, index_t point, Complex z) {
    return multiply(conjugate(z), tile_filter(task, point));
}

// A row's results are fewer than the tile's after a convolution, and they are finished here.
INLINE bool is_result(const Job* job, index_t point) {
    return COLUMNS || !CONVOLVE || point < job->shape.points;
}

INLINE Complex result_at(const Job* job, index_t point, Complex z) {
    return COLUMNS ? z : unchirp(job, point, z);
}
