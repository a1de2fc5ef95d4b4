// A real inverse transform and its overlap-add in one launch, so that frames never touch global memory.
// A task walks along a strip of one channel's frames, and keeps the unfinished samples in a ring. It begins
// OVERLAPS frames early to fill that ring. The hop is a whole number of runs.

#define HOP_POINTS (job->shape.hop / 2)
#define OVERLAPS (DIVIDE_UP(job->shape.points, HOP_POINTS) - 1)

struct Task {
    Job job;
    local Complex* ring;
    uint channel;
    int frame;
    int head;  // where the frame starts in the ring
    bool stores;
};

INLINE bool exists(const Job* job, int frame) { return frame >= 0 && frame < (int)job->extent.frames; }

INLINE Complex window_at(const Job* job, index_t point) {
    return run_table(job->window, point, job->shape.points);
}

INLINE void store_samples(const Task* task, index_t point, Complex sum) {
    const Job* job = &task->job;
    Complex coverage = zero();
    UNROLL
    for (int back = 0; back <= OVERLAPS; ++back) {
        if (point + back * HOP_POINTS >= job->shape.points) continue;
        const Complex weights = window_at(job, point + back * HOP_POINTS);
        coverage = add_scaled(coverage, weigh(weights, weights), exists(job, task->frame - back));
    }
    const Complex z = complex_of(unweight(sum.re, coverage.re), unweight(sum.im, coverage.im));
    const count_t start = (count_t)task->frame * HOP_POINTS,
                  end = (job->extent.frames - 1) * HOP_POINTS + job->shape.points;
    if (job->extent.channels == 1) {
        write_pairs(job->output + 2 * start, point, z, 0, LESSER(end - start, HOP_POINTS), false);
    } else {
        scatter_samples(job, task->channel, 2 * (start + point), 2, 0, z.re, 2 * end);
        scatter_samples(job, task->channel, 2 * (start + point) + 1, 2, 0, z.im, 2 * end);
    }
}

INLINE void tile_output(const Task* task, int lane, index_t point, Complex z) {
    const Job* job = &task->job;
    const int place = task->head + point, points = job->shape.points;
    local Complex* waiting = task->ring + (place < points ? place : place - points) / LANES;
    const Complex earlier = point < points - HOP_POINTS ? *waiting : zero();
    // Frames before the first and after the last go through the motions, with a scale of 0.
    const Complex sum = add(earlier, weigh(normalize(job, z), window_at(job, point)));
    if (point >= HOP_POINTS) {
        *waiting = sum;
    } else if (task->stores) {
        store_samples(task, point, sum);
    }
}

KERNEL {
    local Workspace workspace;
    local Complex rings[(LANES == 1 ? BATCH : 1) * RING / LANES];
    const Job whole = {JOB_MEMBERS}, *job = &whole;
    const int slot = input_seat().slot;
    EACH_TASK(first_strip, extent) {
        const uint strip = first_strip + slot, channels = extent.channels;
        Task task = {whole, rings + slot * RING / LANES, strip % channels};
        for (int i = input_seat().item; i < RING / LANES; i += ITEMS) task.ring[i] = zero();
        for (int i = -OVERLAPS; i < (int)extent.step; ++i) {
            task.job = whole;
            task.frame = strip / channels * (int)extent.step + i;
            if (!exists(job, task.frame)) task.job.scale = 0;
            task.stores = i >= 0 && task.frame < extent.frames + OVERLAPS;
            select_input(&task.job, (exists(job, task.frame) ? task.frame : 0) * channels + task.channel);
            SYNCHRONIZE();
            transform_tile(&task.job, &task, &workspace, true);
            task.head = (task.head + HOP_POINTS) % job->shape.points;
        }
    }
}
