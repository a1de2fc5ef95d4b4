// The serial schedule, for CPUs: one work-item, no barriers, and LANES transforms at once in SIMD lanes.
// In an outer pass the lanes are neighbouring columns. A row makes its own lanes: a first pass of radix SPLIT
// leaves SPLIT shorter transforms, whose results side by side are consecutive bins. So a row is transposed
// once, and its work stays in the first-level cache.
// The passes decimate in time, in place; `job->order` has the digit-reversed place of each input.

#define DEPTH (TILE / SPLIT)
#define STASH_STRIDE (COLUMNS ? LANES : 1)
#define STASH_RUNS (DIVIDE_UP(TILE * STASH_STRIDE, LANES) + 2)

typedef struct {
    Complex work[DEPTH];
#if UNTANGLE || CONVOLVE
    // The stash, where results wait for their mirror images or for the second transform.
    reals re[STASH_RUNS], im[STASH_RUNS];
#endif
#if BANDS
    reals values[VALUE_STRIDE / LANES];
#endif
} Workspace;

typedef struct {
    int slot, item;
} Seat;

INLINE Seat input_seat(void) {
    const Seat only = {0, 0};
    return only;
}

INLINE Seat output_seat(void) { return input_seat(); }

#define EACH_TASK(task, extent) \
    for (uint task = get_group_id(0) * BATCH, end = LESSER(task + BATCH, (extent).tasks); task < end; ++task)

INLINE local real2* tile_memory(local Workspace* workspace, int slot) {
    return (local real2*)workspace->work;
}

#if BANDS
INLINE local real* value_memory(local Workspace* workspace, int slot) {
    return (local real*)workspace->values;
}
#endif

// The tile in order, with room for a run to reach past either end.
INLINE local unaligned_reals* stash_place(local Workspace* workspace, index_t point, bool imaginary) {
#if UNTANGLE || CONVOLVE
    return (local unaligned_reals*)((local real*)((imaginary ? workspace->im : workspace->re) + 1) +
                                    point * STASH_STRIDE);
#else
    return 0;
#endif
}

INLINE void stash(local Workspace* workspace, index_t point, Complex z) {
    *stash_place(workspace, point, false) = z.re;
    *stash_place(workspace, point, true) = z.im;
}

INLINE Complex stashed(local Workspace* workspace, index_t point) {
    return complex_of(*stash_place(workspace, point, false), *stash_place(workspace, point, true));
}

INLINE Complex mirror_run(const Job* job, local Workspace* workspace, index_t point) {
    return stashed(workspace, mirror_of(job, point));
}

// A convolution runs twice; `opening` and `final` say whether this run meets the kernel's input or output.
typedef struct {
    const Job* job;
    const Task* task;
    local Workspace* workspace;
    bool opening, final;
} Round;

INLINE void take(Round round, Complex* v, int radix, index_t first) {
    if (round.opening) {
        tile_inputs(round.task, v, radix, first, TILE / radix);
    } else {
        UNROLL
        for (int r = 0; r < radix; ++r) v[r] = stashed(round.workspace, first + r * (TILE / radix));
    }
}

INLINE void give(Round round, index_t point, Complex z) {
    if (!round.final) {
        stash(round.workspace, point, filtered(round.task, point, z));
    } else if (is_result(round.job, point) && UNTANGLE) {
        stash(round.workspace, point, result_at(round.job, point, z));
    } else if (is_result(round.job, point)) {
        tile_output(round.task, 0, point, result_at(round.job, point, z));
    }
}

// Whether the last pass can hand over its results as they come, out of order.
INLINE bool gives_directly(Round round) { return COLUMNS ? !(TRANSPOSED && round.final) : SPLIT == LANES; }

INLINE void split_into_lanes(Round round) {
    for (index_t first = 0; first < DEPTH; first += LANES) {
        Complex v[LANES];
        EACH_LANE(r) v[r] = zero();
        take(round, v, SPLIT, first);
        dft(v, SPLIT);
        apply_twiddles(v, SPLIT, round.job->roots, first, DEPTH, (SPLIT - 1) * DEPTH);
        transpose(v);
        EACH_LANE(i) {
            if (DEPTH % LANES == 0 || first + i < DEPTH)
                round.workspace->work[round.job->order[first + i]] = v[i];
        }
    }
}

INLINE void put_back(Round round, const Complex* v, int radix, int span, index_t first) {
    UNROLL
    for (int r = 0; r < radix; ++r) {
        if (span * radix == DEPTH && gives_directly(round)) {
            give(round, (first + r * span) * SPLIT, v[r]);
        } else {
            round.workspace->work[first + r * span] = v[r];
        }
    }
}

INLINE void first_pass_of_columns(Round round) {
    for (index_t b = 0; b < TILE / FIRST_RADIX; ++b) {
        Complex v[FIRST_RADIX];
        take(round, v, FIRST_RADIX, b);
        dft(v, FIRST_RADIX);
        put_back(round, v, FIRST_RADIX, 1, TILE == FIRST_RADIX ? 0 : round.job->order[b]);
    }
}

INLINE void pass(Round round, index_t begin, int size, int radix, int span, int twiddles) {
    if (COLUMNS && span == 1) return;
    // The parts are apart in the table, so that each broadcasts straight from memory.
    const global real *cosines = round.job->twiddles + twiddles,
                      *sines = cosines + DEPTH - FIRST_RADIX + TABLE_PADDING;
    for (index_t block = begin; block < begin + size; block += span * radix) {
        for (index_t k = 0; k < span; ++k) {
            Complex v[MAX_RADIX];
            UNROLL
            for (int r = 0; r < radix; ++r) {
                v[r] = round.workspace->work[block + k + r * span];
                const index_t entry = k * (radix - 1) + r - 1;
                if (span > 1 && r > 0)
                    v[r] = multiply(v[r], complex_of((reals)cosines[entry], (reals)sines[entry]));
            }
            dft(v, radix);
            put_back(round, v, radix, span, block + k);
        }
    }
}

INLINE void give_transposed(Round round) {
    for (index_t point = 0; point < TILE; point += LANES) {
        Complex v[LANES];
        EACH_LANE(i) v[i] = round.workspace->work[LESSER(point + i, TILE - 1)];
        transpose(v);
        EACH_LANE(lane) tile_output(round.task, lane, point, v[lane]);
    }
}

INLINE void run_round(Round round) {
    if (COLUMNS) {
        first_pass_of_columns(round);
    } else {
        split_into_lanes(round);
    }
    // The early passes finish one CACHED_BLOCK at a time, while it is in the first-level cache.
#define EARLY_PASS(radix, span, twiddles, previous, padding) \
    if (span * radix <= CACHED_BLOCK) pass(round, begin, CACHED_BLOCK, radix, span, twiddles);
#define LATE_PASS(radix, span, twiddles, previous, padding) \
    if (span * radix > CACHED_BLOCK) pass(round, 0, DEPTH, radix, span, twiddles);
    for (index_t begin = 0; begin < DEPTH; begin += CACHED_BLOCK) {
        PASSES(EARLY_PASS)
    }
    PASSES(LATE_PASS)
    if (gives_directly(round)) return;
    if (COLUMNS) {
        give_transposed(round);
    } else {
        // In rising order, each run overwrites the unused lanes of the one before.
        for (index_t k = 0; k < DEPTH; ++k) give(round, k * SPLIT, round.workspace->work[k]);
    }
}

INLINE void transform_tile(Job* job, const Task* task, local Workspace* workspace, bool wanted) {
    if (CONVOLVE) run_round((Round){job, task, workspace, true, false});
    run_round((Round){job, task, workspace, !CONVOLVE, true});
    if (!UNTANGLE) return;
    // The first and last runs stand apart, so that the compiler drops the checks on the ends from the others.
    const index_t last = (lower_bins(job) - 1) / LANES * LANES;
    if (last > 0) tile_output(task, 0, 0, stashed(workspace, 0));
    for (index_t point = LANES; point < last; point += LANES)
        tile_output(task, 0, point, stashed(workspace, point));
    tile_output(task, 0, last, stashed(workspace, last));
}
