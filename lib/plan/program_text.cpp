#include "plan/program_text.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <bit>

#include "plan/roots.hpp"

namespace fftpipe {
namespace {

class Header {
public:
    template <typename Text>
    void define(const char* name, const Text& value) {
        fmt::format_to(std::back_inserter(text_), "#define {} {}\n", name, value);
    }
    void flag(const char* name, bool value) { define(name, value ? 1 : 0); }
    std::string text() && { return std::move(text_); }

private:
    std::string text_;
};

const char* type_name(Scalar scalar) {
    return std::array{"short", "half", "float", "double"}[static_cast<std::size_t>(scalar)];
}

void define_load(Header& header, const LoadSteps& load) {
    header.define("INPUT", type_name(load.format.scalar));
    header.define("INPUT_BYTES", size_of(load.format.scalar));
    header.flag("INPUT_IS_SHORT", load.format.scalar == Scalar::s16);
    header.flag("INPUT_IS_HALF", load.format.scalar == Scalar::f16);
    header.flag("INPUT_IS_COMPLEX", load.format.complex);
    header.flag("INPUT_IS_BLOCK", load.format.block);
    header.flag("LOAD_PACKED", load.form == LoadForm::packed);
    header.flag("LOAD_TANGLED", load.form == LoadForm::tangled);
    header.flag("LOAD_MIRRORED", load.form == LoadForm::mirrored);
    header.flag("LOAD_ROTATED", load.rotated);
    header.flag("REMOVE_MEAN", load.remove_mean);
    header.flag("PREEMPHASIS", load.preemphasis);
    header.flag("WINDOWED", load.windowed);
    header.flag("LOAD_CONJUGATED", load.conjugated);
    header.flag("LOAD_CHIRP", load.factor != Factor::none);
}

void define_store(Header& header, const StoreSteps& store) {
    header.define("OUTPUT", type_name(store.format.scalar));
    header.flag("OUTPUT_IS_HALF", store.format.scalar == Scalar::f16);
    header.flag("OUTPUT_IS_COMPLEX", store.format.complex);
    header.flag("OUTPUT_IS_BLOCK", store.format.block);
    header.flag("STORE_CHIRP", store.chirp);
    header.flag("UNTANGLE", store.untangled);
    header.flag("STORE_MIRRORED", store.mirrored);
    header.flag("STORE_CONJUGATED", store.conjugated);
    header.flag("SCALED", store.scaled);
    header.flag("VALUE_MAGNITUDE", store.value == Value::magnitude);
    header.flag("VALUE_POWER", store.value == Value::power);
    header.flag("VALUE_PHASE", store.value == Value::phase);
    header.flag("BANDS", store.bands);
    header.flag("LOGARITHM", store.logarithm);
    header.flag("STORE_ROTATED", store.rotated);
    header.flag("STORE_PACKED", store.packed);
}

std::string small_roots(std::uint32_t largest, bool f64) {
    std::string list;
    for (std::uint32_t n = 1; n <= largest; ++n) {
        for (std::uint32_t k = 0; k < n; ++k) {
            const std::complex<double> root(unit_root(k, n));
            fmt::format_to(std::back_inserter(list), "(real2)({0:a}{2},{1:a}{2}),", root.real(), root.imag(),
                           f64 ? "" : "f");
        }
    }
    return list;
}

std::string pass_list(const Tile& tile) {
    std::string list;
    std::uint32_t span = 1;
    for (std::size_t pass = 0; pass < tile.radices.size(); span *= tile.radices[pass++]) {
        // The twiddles of the earlier passes number span - radices[0].
        list += fmt::format("X({}, {}, {}, {}, {}) ", tile.radices[pass], span,
                            pass == 0 ? 0 : span - tile.radices[0], pass == 0 ? 1 : tile.radices[pass - 1],
                            tile.paddings[pass]);
    }
    return list;
}

void define_tile(Header& header, const Launch& launch, bool f64) {
    const Tile& tile = launch.tile;
    const bool columns = launch.kernel == Kernel::columns;
    const std::uint32_t largest = std::max(std::ranges::max(tile.radices), tile.split);
    header.define("PASSES(X)", pass_list(tile));
    header.define("FIRST_RADIX", tile.radices.front());
    header.define("LAST_RADIX", tile.radices.back());
    header.define("MAX_RADIX", largest);
    header.define("SMALL_ROOTS", small_roots(largest, f64));
    header.define("BATCH", tile.batch);
    header.define("SPLIT", tile.split);
    header.define("CACHED_BLOCK", tile.cached_block);
    header.define("POINTS_PER_ITEM", tile.points_per_item);
    header.define("TILE_STRIDE", tile.stride);
    header.define("VALUE_STRIDE", tile.value_stride);
    header.define("BINS", launch.store.bands ? launch.bins : 0);
    header.flag("COLUMNS", columns);
    header.flag("TWIDDLED", launch.twiddled);
    header.flag("LANE_ROOTS", launch.has_lane_roots());
    header.flag("TRANSPOSED", launch.transposed);
    header.flag("CONVOLVE", launch.convolves);
    header.define("MIRROR_STRIDE", tile.mirror_stride);
    header.define("RING", launch.kernel == Kernel::synthesis ? launch.shape.points : 0);
}

}  // namespace

std::string program_header(const Launch& launch, const FftProblem& problem) {
    const bool f64 = problem.store.scalar == Scalar::f64;
    const auto sizes =
        std::bit_cast<std::array<std::int64_t, sizeof(Shape) / sizeof(std::int64_t)>>(launch.shape);
    const std::int64_t largest = std::max<std::int64_t>(std::ranges::max(sizes), launch.convolution_length);
    Header header;
    header.define("REAL", f64 ? "double" : "float");
    header.flag("REAL_IS_DOUBLE", f64);
    // 32 bits save a GPU registers, while twice a position plus a rotation fits them.
    header.define("INDEX", launch.tile.lanes == 1 && !launch.shared && largest <= 1 << 28 ? "int" : "long");
    if (!launch.shared) header.define("SHAPE", fmt::format("{{{}}}", fmt::join(sizes, ", ")));
    header.define("LANES", launch.tile.lanes);
    header.define("ITEMS", launch.tile.items);
    header.define("GROUP_SIZE", launch.tile.group_size());
    header.define("BAND_ROWS", launch.tile.band_rows);
    header.define("PREFETCH_BYTES", launch.prefetch_bytes);

    header.flag("CAN_STREAM", launch.can_stream);
    header.define("TILE", launch.tile.size);
    define_load(header, launch.load);
    define_store(header, launch.store);
    if (launch.tile.size != 0) define_tile(header, launch, f64);
    if (launch.kernel == Kernel::pool) header.flag("POOL_MAX", problem.store.pooling == Pooling::max);
    if (launch.kernel == Kernel::transpose) {
        const std::uint64_t bytes = launch.load.format.bytes();
        header.define("VALUE_BITS", bytes == 2   ? "ushort"
                                    : bytes == 4 ? "uint"
                                    : bytes == 8 ? "uint2"
                                                 : "uint4");
    }
    return std::move(header).text();
}

std::vector<const char*> program_files(const Launch& launch) {
    std::vector<const char*> files{"lanes.cl",  "shuffles.cl", "arguments.h", "complex.cl", "input.cl",
                                   "output.cl", "job.cl",      "load.cl",     "store.cl",   "untangle.cl"};
    if (launch.store.bands) files.push_back("bands.cl");
    if (launch.tile.size == 0) {
        files.push_back("slices.cl");
    } else {
        files.insert(files.end(),
                     {"butterflies.cl", "tile.cl", launch.tile.lanes == 1 ? "group.cl" : "serial.cl"});
    }
    if (launch.shape.hop != 0) files.push_back("signal.cl");
    constexpr std::array entries{"rows.cl",    "synthesis.cl",   "folded.cl",
                                 "columns.cl", "pointwise.cl",   "filter_bank.cl",
                                 "pool.cl",    "overlap_add.cl", "transpose.cl"};
    files.push_back(entries[static_cast<std::size_t>(launch.kernel)]);
    if (launch.kernel == Kernel::rows || launch.kernel == Kernel::synthesis) files.push_back("row_inputs.cl");
    return files;
}

}  // namespace fftpipe
