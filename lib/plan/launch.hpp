// One kernel launch of a plan, as plain data. kernels/ has the meaning of each field.
#pragma once

#include <cstdint>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe {

namespace arguments {
using index_t = std::int64_t;
using count_t = std::int64_t;
#include "../../kernels/arguments.h"
}  // namespace arguments

using arguments::Extent;
using arguments::Shape;

enum class Kernel { rows, synthesis, folded, columns, pointwise, filter_bank, pool, overlap_add, transpose };

struct Format {
    Scalar scalar = Scalar::f32;
    bool complex = true;
    bool block = false;

    std::uint64_t bytes() const { return size_of(scalar) * (complex ? 2 : 1); }
    bool operator==(const Format&) const = default;
};

/// How the stored values become a complex sequence.
enum class LoadForm {
    plain,
    packed,    ///< real samples in pairs
    tangled,   ///< half a spectrum, for a packed inverse
    mirrored,  ///< half a spectrum, completed by symmetry
};

/// What a load multiplies by, in Bluestein's algorithm.
enum class Factor { none, chirp, filter };

struct LoadSteps {
    Format format;
    LoadForm form = LoadForm::plain;
    bool rotated = false;
    bool remove_mean = false;
    bool preemphasis = false;
    bool windowed = false;
    bool conjugated = false;
    Factor factor = Factor::none;

    bool operator==(const LoadSteps&) const = default;
};

struct StoreSteps {
    Format format;
    bool chirp = false;
    bool untangled = false;
    bool mirrored = false;
    bool conjugated = false;
    bool scaled = false;
    Value value = Value::complex;
    bool bands = false;
    bool logarithm = false;
    bool rotated = false;
    bool packed = false;

    bool operator==(const StoreSteps&) const = default;
};

/// How a work-group transforms. Kernels without a tile have size 0, and use only `lanes` and `items`.
struct Tile {
    std::uint32_t size = 0;
    std::uint32_t lanes = 1;  ///< 1 in the group schedule, and more in the serial one
    std::uint32_t items = 1;  ///< work-items to a tile
    std::uint32_t batch = 1;  ///< tiles to a work-group
    std::uint32_t split = 1;  ///< the radix that spreads a row over the lanes
    std::vector<std::uint32_t> radices;
    std::vector<std::uint32_t> paddings;  ///< of the exchange before each pass
    std::uint32_t stride = 0;             ///< between the tiles in local memory
    std::uint32_t value_stride = 0;       ///< between the rows that wait for a filter bank
    std::uint32_t mirror_stride = 0;      ///< between the upper halves that wait to be untangled
    std::uint32_t band_rows = 1;          ///< rows for which a work-item sums a band
    std::uint32_t points_per_item = 0;
    std::uint32_t cached_block = 0;

    std::uint32_t group_size() const { return lanes == 1 ? items * batch : 1; }
    /// A filter bank's weights come in pieces of this many.
    std::uint32_t piece() const { return lanes == 1 ? 4 : lanes; }
};

struct Launch {
    Kernel kernel = Kernel::rows;
    Tile tile;
    LoadSteps load;
    StoreSteps store;
    Shape shape{};
    /// The kernel's rows in one row of the problem.
    std::uint64_t repeat = 1;
    /// The shape is an argument, so that the program serves any length.
    bool shared = false;
    bool twiddled = false;
    bool transposed = false;
    bool convolves = false;
    /// Hints for a CPU's caches: how far ahead to fetch the input, and whether the output may bypass them.
    std::uint64_t prefetch_bytes = 0;
    bool can_stream = false;
    /// Bluestein's algorithm turns this many points into a convolution of that length.
    std::uint64_t chirp_length = 0;
    std::uint64_t convolution_length = 0;
    /// Applied by the window if there is one, else by a scaled store.
    double scale = 1;

    /// The values of a row that a filter bank sums.
    std::uint64_t bins = 0;

    bool is_bluestein() const { return convolution_length != 0; }
    /// Of the complex transform that runs.
    std::uint64_t length() const { return is_bluestein() ? convolution_length : shape.points / shape.inner; }
    /// Whether the lanes' twiddles differ by factors that one table holds for all tasks.
    bool has_lane_roots() const { return twiddled && tile.lanes > 1 && shape.inner == 1; }
};

}  // namespace fftpipe
