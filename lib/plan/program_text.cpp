#include "plan/program_text.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <type_traits>

#include "embedded_kernels.hpp"
#include "plan/roots.hpp"
#include "plan/shape.hpp"
#include "plan/tile.hpp"

namespace fftpipe {
namespace {

template <typename Given>
void define(std::string& text, std::string_view name, const Given& value) {
    if constexpr (std::is_scalar_v<Given> && !std::is_pointer_v<Given>) {
        define(text, name, std::to_string(static_cast<std::int64_t>(value)));
    } else {
        text += fmt::format("#define {} {}\n", name, value);
    }
}

std::uint32_t max_radix(const Launch& launch) {
    return launch.general ? max_serial_radix
                          : std::max(std::ranges::max(launch.tile.radices), launch.tile.lane_radix);
}

std::string small_twiddles(std::uint32_t largest, bool f64) {
    std::string list;
    for (std::uint32_t n = 1; n <= largest; ++n) {
        for (std::uint32_t k = 0; k < n; ++k) {
            const std::complex<double> root(unit_root(k, n));
            list += fmt::format("(real2)({0:a}{2},{1:a}{2}),", root.real(), root.imag(), f64 ? "" : "f");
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

/// In the order in which they build on each other.
std::vector<std::string> files_of(const Launch& launch) {
    const bool serial = launch.tile.serial;
    std::vector<std::string> files{"base/numbers.cl", "base/general.cl", "parameters.h", "base/complex.cl",
                                   "base/arguments.cl"};
    if (serial) files.insert(files.end(), {"base/shuffles.cl", "base/vectors.cl"});
    files.emplace_back(!serial                            ? "base/scalar_access.cl"
                       : launch.kernel == Kernel::stacked ? "base/stacked_access.cl"
                                                          : "base/vector_access.cl");
    files.insert(files.end(),
                 {"stages/load.cl", "stages/values.cl", "stages/filter_bank.cl", "stages/overlap_save.cl",
                  "stages/store.cl", "stages/untangle.cl", "stages/signal.cl", "stages/cross_spectra.cl"});
    if (launch.tile.size == 0) {
        files.emplace_back("schedules/slices.cl");
    } else {
        files.insert(files.end(), {"base/butterflies.cl", "schedules/tile.cl",
                                   serial ? "schedules/serial.cl" : "schedules/group.cl"});
    }
    files.push_back(fmt::format("entries/{}.cl", name_of(launch.kernel)));
    return files;
}

std::string kernel_file(const std::string& path) {
    return fmt::format("#line 1 \"{}\"\n{}", path, embedded_kernels(path.substr(path.find('/') + 1)));
}

}  // namespace

std::string_view name_of(Kernel kernel) {
    return std::array{"rows",      "stacked", "synthesis", "cross_rows", "folded",      "columns",
                      "pointwise", "bands",   "pool",      "cross_pool", "overlap_add", "transpose"}
        [static_cast<std::size_t>(kernel)];
}

ProgramDefines program_defines(const Launch& launch, const FftProblem& problem) {
    const LoadSteps& load = launch.load;
    const StoreSteps& store = launch.store;
    const Tile& tile = launch.tile;
    const bool f64 = precision_of(problem) == Scalar::f64;
    Shape shape = launch.shape;
    if (store.bands) shape.output_size = 0;
    if (!load.chirp && !store.chirp) shape.chirp_size = 0;
    const auto sizes = std::bit_cast<std::array<std::int64_t, sizeof shape / sizeof shape.points>>(shape);
    // 32 bits save a GPU registers, while twice a position plus a rotation fits them.
    const bool short_index = !tile.serial && !launch.shared &&
                             std::max<std::uint64_t>(std::ranges::max(sizes), launch.convolution) <= 1 << 28;

    ProgramDefines defines;
    std::string& text = defines.text;
    const auto parameter = [&](const char* name, auto value) {
        if (!launch.general) return define(text, name, value);
        define(text, name, fmt::format("args->parameters[{}]", defines.arguments.size()));
        defines.arguments.push_back(static_cast<std::int32_t>(value));
    };
    if (!launch.shared && !launch.general)
        define(text, "SHAPE", fmt::format("{{{}}}", fmt::join(sizes, ", ")));
#define CONSTANT(name, value) define(text, #name, value);
#define PARAMETER(name, value) parameter(#name, value);
#include "../../kernels/parameters.h"
#undef PARAMETER
#undef CONSTANT
    if (launch.general) {
        define(text, "RADICES", fmt::format("(args->parameters + {})", defines.arguments.size()));
        defines.arguments.insert(defines.arguments.end(), tile.radices.begin(), tile.radices.end());
        defines.arguments.push_back(0);
    }
    for (const auto& [name, value] : value_names) {
        std::string capitals = fmt::format("value_{}", name);
        std::ranges::transform(capitals, capitals.begin(), [](char letter) { return std::toupper(letter); });
        define(text, capitals, value);
    }
    return defines;
}

std::string entry_source(const Launch& launch, const FftProblem& problem) {
    std::string source;
    define(source, "SMALL_TWIDDLES", small_twiddles(max_radix(launch), precision_of(problem) == Scalar::f64));
    for (const std::string& path : files_of(launch)) source += kernel_file(path);
    return source;
}

std::string program_source(const Launch& launch, const FftProblem& problem) {
    return program_defines(launch, problem).text + entry_source(launch, problem) + kernel_file("main.cl");
}

}  // namespace fftpipe
