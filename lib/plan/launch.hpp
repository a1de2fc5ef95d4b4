// One kernel launch of a plan, as plain data. kernels/parameters.h explains what reaches the kernels.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe {

namespace parameters {
using index_t = std::int64_t;
using count_t = std::int64_t;
#include "../../kernels/parameters.h"
}  // namespace parameters

using parameters::RowRange;
using parameters::Shape;

enum class Kernel {
    rows,
    stacked,
    synthesis,
    cross_rows,
    folded,
    columns,
    pointwise,
    bands,
    pool,
    cross_pool,
    overlap_add,
    transpose
};

/// Its file in kernels/entries/.
std::string_view name_of(Kernel kernel);

struct Format {
    Scalar scalar = Scalar::f32;
    bool complex = true;
    bool block = false;

    std::uint64_t bytes() const { return size_of(scalar) * (complex ? 2 : 1); }
    bool operator==(const Format&) const = default;
};

/// How the stored values become a complex sequence.
enum class LoadForm { plain, packed, tangled, mirrored, halves };

struct LoadSteps {
    Format format;
    LoadForm form = LoadForm::plain;
    bool rotated = false;
    bool remove_mean = false;
    bool preemphasis = false;
    bool windowed = false;
    bool conjugated = false;
    bool chirp = false;
    bool filter = false;
    bool partnered = false;

    bool operator==(const LoadSteps&) const = default;
};

struct StoreSteps {
    Format format;
    bool convolved = false;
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
    bool pooled = false;
    bool valid = false;
    bool halves = false;
    bool decimated = false;

    bool operator==(const StoreSteps&) const = default;
};

/// What to do to each row, with no word on the kernels that do it: load | transform or convolve | store.
struct Operation {
    LoadSteps load;
    StoreSteps store;
    Shape shape{};
    /// Its rows in one row of the problem.
    std::uint64_t repeat = 1;
    /// Applied by the window or an FIR filter if there is one, else by a scaled store.
    double scale = 1;
    /// The values of a row that a filter bank sums.
    std::uint64_t bins = 0;
    /// If not 0, a circular convolution of this length with the filter table takes the transform's place.
    std::uint64_t convolution = 0;
    /// The shape is an argument, so that the programs serve any length.
    bool shared = false;
    /// If not 1, an outer pass of this radix splits the row into as many shorter ones, which each fit a tile.
    std::uint32_t split = 1;

    /// Of the complex transforms that run.
    std::uint64_t length() const { return convolution != 0 ? convolution : shape.points / shape.inner; }
};

/// How a work-group transforms. Kernels without a tile have size 0, and use only the members up to `items`.
struct Tile {
    std::uint32_t size = 0;
    bool serial = false;
    std::uint32_t lanes = 1;
    std::uint32_t items = 1;
    std::vector<std::uint32_t> radices{1};
    std::vector<std::uint32_t> paddings{0};  ///< of the exchange before each pass
    std::uint32_t per_group = 1;
    std::uint32_t points_per_item = 0;
    std::uint32_t stride = 0;
    std::uint32_t mirror_stride = 0;
    bool own_mirrors = false;
    std::uint32_t bin_stride = 0;
    std::uint32_t band_rows = 1;
    std::uint32_t band_shares = 1;
    std::uint32_t lane_radix = 1;
    std::uint32_t cached_block = 0;
    std::uint32_t stack_size = 0;  ///< not 0 if each lane has a row

    std::uint32_t group_size() const { return serial ? 1 : items * per_group; }
    /// A GPU's warp takes a band to a work-item, and a CPU a band to a lane unless the lanes are rows.
    std::uint32_t bands_in_step() const { return stack_size != 0 ? 4 : serial ? lanes : 32; }
    std::uint32_t weights_per_load() const { return stack_size != 0 ? 1 : serial ? lanes : 4; }
};

/// A kernel that does an operation, or its own part of one.
struct Launch : Operation {
    Kernel kernel = Kernel::rows;
    Tile tile;
    bool convolves = false;
    bool twiddled = false;
    bool transposed = false;
    bool splits = false;
    std::uint64_t prefetch_bytes = 0;
    std::uint64_t prefetch_rows = 0;
    std::uint64_t output_prefetch_bytes = 0;
    bool nontemporal = false;
    /// Its program takes the flags and the tile as arguments, and the shape too.
    bool general = false;

    bool untangles() const {
        return store.untangled || (kernel == Kernel::cross_rows && load.form == LoadForm::packed);
    }
    bool keeps_rings() const { return kernel == Kernel::synthesis || kernel == Kernel::cross_rows; }
    bool pools() const { return store.pooled || kernel == Kernel::pool || kernel == Kernel::cross_pool; }
    bool has_outer_twiddles() const { return twiddled || splits; }
    bool has_lane_twiddles() const { return has_outer_twiddles() && tile.serial && shape.inner == 1; }
    bool has_cache_hints() const { return prefetch_bytes != 0 || output_prefetch_bytes != 0 || nontemporal; }
};

}  // namespace fftpipe
