#include "render/colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include "fftpipe/error.hpp"

namespace fftpipe::render {
namespace {

struct NamedColormap {
    std::string_view name;
    std::array<Rgb, 17> stops;
};

// Inferno, magma and viridis are perceptually uniform maps by Nathaniel Smith, Stefan van der Walt and
// Eric Firing, who put them in the public domain (CC0). These are every 16th of their colours.
constexpr std::array<NamedColormap, 4> colormaps{{
    {"inferno",
     {0x000004, 0x0b0724, 0x210c4a, 0x3d0965, 0x57106e, 0x71196e, 0x8a226a, 0xa32c61, 0xbc3754, 0xd04545,
      0xe35933, 0xf1711f, 0xf98c0a, 0xfcaa0f, 0xf9c932, 0xf2e865, 0xfcffa4}},
    {"magma",
     {0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779, 0xcf4070,
      0xe55064, 0xf4695c, 0xfb8761, 0xfea571, 0xfec287, 0xfde0a1, 0xfcfdbf}},
    {"viridis",
     {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c, 0x1f9f88,
      0x27ad81, 0x3dbc74, 0x5cc863, 0x81d34d, 0xaadc32, 0xd5e21a, 0xfde725}},
    {"gray",
     {0x000000, 0x101010, 0x202020, 0x303030, 0x404040, 0x505050, 0x606060, 0x707070, 0x808080, 0x8f8f8f,
      0x9f9f9f, 0xafafaf, 0xbfbfbf, 0xcfcfcf, 0xdfdfdf, 0xefefef, 0xffffff}},
}};

}  // namespace

std::vector<Rgb> gradient(std::span<const Rgb> stops, int count) {
    std::vector<Rgb> colors;
    colors.reserve(count);
    for (int i = 0; i < count; ++i) {
        const double along = static_cast<double>(i * (stops.size() - 1)) / (count - 1);
        const auto below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
        const auto mix = [&](auto part) {
            const double share = along - static_cast<double>(below);
            return static_cast<Rgb>(
                std::lround(std::lerp(part(stops[below]), part(stops[below + 1]), share)));
        };
        colors.push_back(mix(red) << 16 | mix(green) << 8 | mix(blue));
    }
    return colors;
}

std::vector<std::string> colormap_names() {
    std::vector<std::string> names(colormaps.size());
    std::transform(colormaps.begin(), colormaps.end(), names.begin(),
                   [](const auto& map) { return map.name; });
    return names;
}

std::span<const Rgb> colormap(std::string_view name) {
    for (const NamedColormap& map : colormaps) {
        if (map.name == name) return map.stops;
    }
    throw UsageError(
        fmt::format("there is no colour map '{}'; use one of {}", name, fmt::join(colormap_names(), ", ")));
}

}  // namespace fftpipe::render
