// Every parameter of a program, for both the host's C++ and the kernels. docs/kernels.md has the glossary.
// clang-format off
#ifndef PARAMETER

#define TABLE_PADDING 16     // zeros after each table, so that a vector may start at its end
#define CACHE_LINE_BYTES 64  // of a CPU
#define TRANSPOSE_SQUARE 32  // a work-group of a transpose moves this many values squared

// The arguments are the input, the output, a RowRange, four factors, two offsets, and these tables, null if unused.
// The factors are the scale, the pre-emphasis, and the floor and the factor of the binary logarithm.
// The offsets are those under the logarithm and under a magnitude's root.
#define TABLES(X)                                                                                          \
    X(real, twiddles)         /* of the passes within a tile */                                            \
    X(real, outer_twiddles)   /* of the pass before those: across lanes, across a fold, or an outer one */ \
    X(real, lane_twiddles)    /* what an outer pass's twiddle gains from lane to lane */                   \
    X(real, real_twiddles)    /* exp(-pi i k / points), to tangle and untangle a real signal */            \
    X(real, window)           /* at load, times the scale; or that of an overlap-add */                    \
    X(real, chirp)            /* Bluestein's exp(-pi i k^2 / points) */                                    \
    X(real, filter)           /* a convolution's conj(np.fft.fft(taps, n)) / n, for each filter */         \
    X(real, band_weights)     /* of a filter bank */                                                       \
    X(int, band_index)        /* where each band's weights and bins start */                               \
    X(int, digit_reversal)    /* the place of each input before in-place passes */

// Which rows a launch works on. Distances count values, a complex one as one.
typedef struct {
    count_t tiles;  // in all work-groups together
    count_t frames, channels;
    count_t input_offset, frame_stride, channel_stride, output_offset;
    count_t step;         // frames to a pool, or to a strip of a synthesis
    count_t maximum;      // a pool keeps that, and not the sum
    count_t bands;        // the output_size of a filter bank, which is thus never compiled in
    count_t nontemporal;  // the output is too large to stay in the cache
    count_t signal_begin, signal_end;        // outside these, the u8 values of a channel are padding
    count_t partner_offset, partner_stride;  // of the second signal of cross spectra
    count_t filters;                         // that the channels take in turn
    count_t kept, decimation;                // overlap-save stores result[:kept * decimation:decimation]
} RowRange;

// The sizes of one row, in values. On a slower axis they include the axes after it.
// They are compiled in as SHAPE, or are the last argument where many lengths share a program.
typedef struct {
    index_t points;           // of the complex sequence: half the length of a packed real one
    index_t input_size;       // of a stored row
    index_t input_used;       // the rest reads as zeros
    index_t input_rotation;   // np.roll(input, -this), for ifftshift
    index_t output_size;      // of a stored row
    index_t output_rotation;  // np.roll(output, this), for fftshift
    index_t chirp_size;       // the points of Bluestein's algorithm, or 0
    index_t columns;          // tiles in a row of an outer pass; the faster axis of a transpose
    index_t span;             // between the results of one such tile
    index_t inner;            // neighbouring columns that share their twiddles
    index_t twiddle_step;     // of this pass in outer_twiddles
    index_t twiddle_bits;     // the low bits of an index, which pick from the fine part of that table
    index_t hop;              // of an overlap-add
    index_t slice;            // values to a work-group, in kernels without a tile
} Shape;

#else
// The defines that a program begins with, each with its value in lib/plan/program_text.cpp.
// A CONSTANT is always a literal. A general program reads each PARAMETER from its arguments, and has in place of
// PASSES the list RADICES, which ends with 0.
CONSTANT(GENERAL, launch.general)  // see base/general.cl

// Numbers
CONSTANT(REAL, f64 ? "double" : "float")       // the arithmetic
CONSTANT(REAL_IS_DOUBLE, f64)
CONSTANT(INDEX, short_index ? "int" : "long")  // a position within a row
CONSTANT(SERIAL, tile.serial)                  // the schedule: serial for CPUs, else group
CONSTANT(LANES, tile.lanes)                    // numbers in a vector
CONSTANT(S16, Scalar::s16) CONSTANT(F16, Scalar::f16) CONSTANT(F32, Scalar::f32)  // for INPUT_TYPE
CONSTANT(F64, Scalar::f64) CONSTANT(S8, Scalar::s8) CONSTANT(U8, Scalar::u8)

// The load stage, in the order of its steps
PARAMETER(INPUT_TYPE, load.format.scalar)
PARAMETER(INPUT_BYTES, size_of(load.format.scalar))         // of one number
PARAMETER(TWICE_ZERO, load.format.scalar == Scalar::u8 ? 2 * problem.load.zero : 0)  // of the u8 that stands for 0
PARAMETER(PARTNERED, load.partnered)                        // every other row is of the second signal
PARAMETER(INPUT_IS_COMPLEX, load.format.complex)
PARAMETER(INPUT_IS_BLOCK, load.format.block)                // all real parts, then all imaginary parts
PARAMETER(PREFETCH_BYTES, launch.prefetch_bytes)            // how far ahead a CPU asks for the input, or 0
CONSTANT(PREFETCH_ROWS, launch.prefetch_rows)               // how many rows ahead a GPU does
PARAMETER(LOAD_ROTATED, load.rotated)                       // np.fft.ifftshift
PARAMETER(LOAD_PACKED, load.form == LoadForm::packed)       // x[0::2] + 1j * x[1::2] of a real signal
PARAMETER(LOAD_TANGLED, load.form == LoadForm::tangled)     // a half spectrum, for a packed np.fft.irfft
PARAMETER(LOAD_MIRRORED, load.form == LoadForm::mirrored)   // a half spectrum, completed by symmetry
PARAMETER(LOAD_HALVES, load.form == LoadForm::halves)       // two blocks of a real signal, as first + 1j * second
PARAMETER(REMOVE_MEAN, load.remove_mean)                    // x - x.mean()
PARAMETER(PREEMPHASIS, load.preemphasis)                    // x[j] - preemphasis * x[j - 1]
PARAMETER(WINDOWED, load.windowed)                          // x * window
PARAMETER(LOAD_CONJUGATED, load.conjugated)                 // begins an inverse transform
PARAMETER(LOAD_CHIRP, load.chirp)                           // x * chirp
PARAMETER(LOAD_FILTER, load.filter)                         // x * filter, where CONVOLVE does not do it

// The transform of a tile
CONSTANT(TILED, tile.size != 0)                             // there is one
CONSTANT(COLUMNS, launch.kernel == Kernel::columns)         // it is a column of an outer pass, and not a row
CONSTANT(STACKED, launch.kernel == Kernel::stacked)         // it is LANES rows, one to a lane
CONSTANT(MAX_RADIX, max_radix(launch))                      // SMALL_TWIDDLES has exp(-2 pi i k / n) for n up to this
CONSTANT(PASSES(X), launch.general ? "" : pass_list(tile))  // X(radix, span, twiddles, previous radix, padding)
PARAMETER(TILE_SIZE, tile.size)                             // its points
PARAMETER(FIRST_RADIX, tile.radices.front())
PARAMETER(LAST_RADIX, tile.radices.back())
PARAMETER(TILES_PER_GROUP, tile.per_group)
PARAMETER(CONVOLVE, launch.convolves)                       // transform, multiply by the filter, transform again
PARAMETER(TWIDDLED, launch.twiddled)                        // an outer pass after the first
PARAMETER(SPLITS, launch.splits)                            // a first one that twiddles its results instead
PARAMETER(LANE_TWIDDLES, launch.has_lane_twiddles())        // it has that table
PARAMETER(TRANSPOSED, launch.transposed)                    // each column's results are contiguous
// ... in the group schedule
CONSTANT(GROUP_SIZE, tile.group_size())                     // work-items in a work-group
CONSTANT(ITEMS, tile.items)                                 // work-items that share a tile or a slice
PARAMETER(POINTS_PER_ITEM, tile.points_per_item)            // in registers
PARAMETER(TILE_STRIDE, tile.stride)                         // between the tiles in local memory
PARAMETER(MIRROR_STRIDE, tile.mirror_stride)                // between the upper bins that wait to be untangled
CONSTANT(OWN_MIRRORS, tile.own_mirrors)                     // they need not wait: a work-item has both
// ... in the serial schedule
PARAMETER(LANE_RADIX, tile.lane_radix)                      // of the pass that spreads a row over the lanes
PARAMETER(LANE_SIZE, tile.size / tile.lane_radix)           // points in each lane
PARAMETER(CACHED_BLOCK, tile.cached_block)                  // as many of those as fit the first-level cache
PARAMETER(STACK_SIZE, tile.stack_size)                      // points in each of the two areas of stacked rows

// The store stage, in the order of its steps
PARAMETER(STORE_CONVOLVED, store.convolved)                 // conjugates, to end a convolution
PARAMETER(STORE_CHIRP, store.chirp)                         // X * chirp
PARAMETER(UNTANGLE, store.untangled)                        // np.fft.rfft from a packed signal's transform
PARAMETER(STORE_MIRRORED, store.mirrored)                   // and the negative frequencies, for np.fft.fft
PARAMETER(STORE_CONJUGATED, store.conjugated)               // ends an inverse transform
PARAMETER(SCALED, store.scaled)                             // X * scale
PARAMETER(VALUE, store.value)                               // VALUE_ and the name of a Value, as VALUE_POWER
PARAMETER(POWER_OFFSET, store.value == Value::magnitude && problem.store.power_offset != 0)  // np.sqrt(power + offset)
PARAMETER(BANDS, store.bands)                               // weights @ values
PARAMETER(BINS, tile.size != 0 && store.bands ? launch.bins : 0)  // the values of a tile that the bands sum
PARAMETER(BIN_STRIDE, tile.bin_stride)                      // between those rows in local memory
CONSTANT(BAND_ROWS, tile.band_rows)                         // rows for which a work-item sums a band at once
CONSTANT(BAND_SHARES, tile.band_shares)                     // work-items that sum a long band together
CONSTANT(BANDS_IN_STEP, tile.bands_in_step())               // bands whose weights are interleaved
CONSTANT(WEIGHTS_PER_LOAD, tile.weights_per_load())
PARAMETER(LOG_OFFSET, store.logarithm && problem.store.logarithm.value_or(Logarithm{}).offset != 0)  // x + offset
PARAMETER(LOGARITHM, store.logarithm)                       // factor * np.log2(np.maximum(x, floor))
PARAMETER(POOLED, store.pooled)                             // the frames of a pool share an output row
PARAMETER(RING_SIZE, launch.keeps_rings() ? launch.shape.points : 0)  // for a synthesis, or cross spectra
PARAMETER(STORE_ROTATED, store.rotated)                     // np.fft.fftshift
PARAMETER(STORE_PACKED, store.packed)                       // each point is two samples of a real signal
PARAMETER(STORE_VALID, store.valid)                         // the valid results of overlap-save, channels interleaved
PARAMETER(STORE_HALVES, store.halves)                       // the real parts are one block, the imaginary ones the next
PARAMETER(DECIMATED, store.decimated)                       // only every rows.decimation-th is stored
PARAMETER(OUTPUT_IS_HALF, store.format.scalar == Scalar::f16)  // else it is REAL
PARAMETER(OUTPUT_BYTES, size_of(store.format.scalar))       // of one number
PARAMETER(OUTPUT_IS_COMPLEX, store.format.complex)
PARAMETER(OUTPUT_IS_BLOCK, store.format.block)
PARAMETER(OUTPUT_PREFETCH_BYTES, launch.output_prefetch_bytes)  // as PREFETCH_BYTES
PARAMETER(NONTEMPORAL, launch.nontemporal)                  // a large output may bypass a CPU's caches
CONSTANT(CACHE_HINTS, launch.general || launch.has_cache_hints())  // it may use those

#endif
