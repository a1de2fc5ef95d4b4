// One Stockham pass of radix TILE through global memory, for long rows and for the slower axes of an array.
// With k = j % span, column j reads the points j + r * columns, turns them by the roots to the power k r
// (TWIDDLED), transforms them, and writes them to (j - k) * TILE + k + r * span. In a row's first pass the
// span is 1, so each column comes out contiguous (TRANSPOSED).

typedef struct {
    uint row;
    index_t first;
    int count;  // columns in this run; 0 for a surplus task
} Columns;

struct Task {
    Job job;
    local Workspace* workspace;
    Columns source, target;
    Complex steps[5];  // the twiddles of 1, 2, 4... strides within a first butterfly
};

#if UNTANGLE

// The last pass of a real transform: the second half of a work-group has the mirror images of the first
// half's columns. Column 0 and the middle one are their own, so they share a pair.
INLINE Columns columns_of(const Job* job, uint first_task, int slot) {
    const uint wanted = first_task / 2 + slot % (BATCH / 2), pair = LESSER(wanted, job->extent.tasks / 2 - 1);
    const uint middle = job->shape.span / 2, k = pair % middle;
    const uint mirrored = k == 0 ? middle : 2 * middle - k;
    const Columns columns = {pair / middle, slot < BATCH / 2 ? k : mirrored, pair == wanted};
    return columns;
}

INLINE Mirror tile_mirror(const Task* task) {
    const int slot = output_seat().slot, k = task->target.first;
    const Mirror mirror = {k == 0 || 2 * k == task->job.shape.span ? slot : (slot + BATCH / 2) % BATCH,
                           TILE - (k != 0)};
    return mirror;
}

#else

// A run stays within one span, so that its results are neighbours too.
INLINE Columns columns_of(const Job* job, uint first_task, int slot) {
    const uint wanted = first_task + slot, task = LESSER(wanted, job->extent.tasks - 1);
    const uint width = TRANSPOSED ? job->shape.columns : job->shape.span;
    const uint runs = DIVIDE_UP(width, LANES), spans = (uint)job->shape.columns / width;
    const uint offset = task % runs * LANES;
    const Columns columns = {task / runs / spans, task / runs % spans * width + offset,
                             task == wanted ? LESSER(LANES, width - offset) : 0};
    return columns;
}

#endif

// A root is coarse * (1 + fine), from two short tables.
INLINE real2 root_of(const Job* job, uint k, uint point) {
    const uint power = k * point * (uint)job->shape.root_step, bits = job->shape.root_bits;
    const global real2* roots = (const global real2*)job->roots;
    const real2 fine = roots[power & ((1 << bits) - 1)], coarse = roots[(1 << bits) + (power >> bits)];
    return coarse + (real2)(coarse.x * fine.x - coarse.y * fine.y, coarse.x * fine.y + coarse.y * fine.x);
}

// The twiddle of `point` in each source column.
INLINE Complex twiddle_of(const Task* task, index_t point) {
    const Job* job = &task->job;
    const uint span = job->shape.span, first = (uint)task->source.first % span;
#if LANE_ROOTS
    // k rises by one a lane, and a third table has what that adds.
    const Complex root = broadcast(root_of(job, first, point));
    return add(root, multiply(root, run_table(job->lane_roots, point * LANES, TILE * LANES)));
#else
    Complex roots;
    EACH_LANE(lane) {
        const real2 root = root_of(job, LESSER(first + lane, span - 1) / (uint)job->shape.inner, point);
        LANE(roots.re, lane) = root.x;
        LANE(roots.im, lane) = root.y;
    }
    return roots;
#endif
}

INLINE void tile_inputs(const Task* task, Complex* v, int radix, index_t first, int stride) {
    UNROLL
    for (int r = 0; r < radix; ++r) {
        v[r] = load_run(&task->job, task->source.first + (first + r * stride) * task->job.shape.columns);
    }
#if TWIDDLED
    const Complex base = stride == 1 ? complex_of((reals)1, (reals)0) : twiddle_of(task, first);
    UNROLL
    for (int r = 0; r < radix; ++r) {
        // The compiler shares the products of the high bits between neighbouring r.
        Complex twiddle = base;
        UNROLL
        for (int bit = 4; bit >= 0; --bit)
            if (r >> bit & 1) twiddle = multiply(twiddle, task->steps[bit]);
        v[r] = multiply(v[r], twiddle);
    }
#endif
}

INLINE Complex tile_filter(const Task* task, index_t point) {
    return interleaved_table(task->job.filter, task->source.first + point * task->job.shape.columns);
}

INLINE void tile_output(const Task* task, int lane, index_t point, Complex z) {
    const Job* job = &task->job;
    if (LANES > 1 && lane >= task->target.count) return;
#if TRANSPOSED
    const index_t start = (task->target.first + lane) * TILE;
    store_run(job, start + point, z, start, start + TILE);
#elif UNTANGLE
    store_untangled(job, task->target.first + point * job->shape.span, z,
                    mirror_run(job, task->workspace, point));
#else
    const index_t k = (uint)task->target.first % (uint)job->shape.span;
    const index_t first = (task->target.first - k) * TILE + k + point * job->shape.span;
    const index_t end = LESSER(first + (LANES == 1 ? 1 : task->target.count), stored_points(job));
    if (first < end) store_run(job, first, unchirp(job, first, z), first, end);
#endif
}

KERNEL {
    local Workspace workspace;
    const Job whole = {JOB_MEMBERS};
    EACH_TASK(first_task, extent) {
        Task task = {whole, &workspace, columns_of(&whole, first_task, input_seat().slot),
                     columns_of(&whole, first_task, output_seat().slot)};
        select_input(&task.job, task.source.row);
        select_output(&task.job, task.target.row);
        UNROLL
        for (int bit = 0; bit < 5; ++bit) {
            if (TWIDDLED && 1 << bit < FIRST_RADIX)
                task.steps[bit] = twiddle_of(&task, TILE / FIRST_RADIX << bit);
        }
        transform_tile(&task.job, &task, &workspace, task.target.count > 0);
    }
}
