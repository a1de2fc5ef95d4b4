#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fftpipe::render {

/// 0xRRGGBB
using Rgb = std::uint32_t;

constexpr int red(Rgb color) {
    return static_cast<int>(color >> 16 & 0xff);
}
constexpr int green(Rgb color) {
    return static_cast<int>(color >> 8 & 0xff);
}
constexpr int blue(Rgb color) {
    return static_cast<int>(color & 0xff);
}

/// `count` colours, evenly spread along the straight lines between the stops.
std::vector<Rgb> gradient(std::span<const Rgb> stops, int count);

/// The default comes first.
std::vector<std::string> colormap_names();

/// The stops of a colour map, from dark to bright. Throws `UsageError` for an unknown name.
std::span<const Rgb> colormap(std::string_view name);

}  // namespace fftpipe::render
