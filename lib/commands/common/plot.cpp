#include "pipeline/summaries/plot.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "fftpipe/error.hpp"
#include "pipeline/transforms/stft.hpp"

namespace fftpipe {

render::Size plot_size(const SourceInfo& signal, std::optional<render::Size> wanted) {
    constexpr int most_panels = 64;
    const auto channels = static_cast<int>(signal.array.dimensions.back().size);
    const int room = wanted ? std::min(wanted->height, most_panels) : most_panels;
    if (channels > room) {
        throw UsageError(
            fmt::format("{}: the picture has room for {} of its {} channels; use --channel K or --mono",
                        signal.name, room, channels));
    }
    return wanted.value_or(
        render::Size{1200, channels == 1 ? 512 : channels * std::max(640 / channels, 144)});
}

render::PlotAxis frequency_axis(const SourceInfo& signal, render::Scale scale, FrequencyLimits limits,
                                double log_start) {
    const ArrayInfo& array = signal.array;
    if (scale == render::Scale::mel && !array.rate) {
        throw UsageError(signal.name + ": a mel axis needs the sample rate; state it with --rate HZ");
    }
    const double centre = array.rate ? array.centre_frequency : 0;
    const double top = centre + array.rate.value_or(1) / 2;
    const double bottom = array.type.complex ? 2 * centre - top : centre;
    const double default_low = scale == render::Scale::log && bottom == 0 ? log_start : bottom;
    const double low = std::max(limits.lowest.value_or(default_low), bottom);
    const double high = std::min(limits.highest.value_or(top), top);
    if (high - low <= 1e-9 * std::max(top - bottom, std::abs(high))) {
        throw UsageError(
            fmt::format("{}: its frequencies run from {} to {} {}, and --fmin and --fmax leave none",
                        signal.name, default_low, top, array.rate ? "Hz" : "cycles per sample"));
    }
    if ((scale == render::Scale::log && low <= 0) || (scale == render::Scale::mel && low < 0)) {
        throw UsageError(
            fmt::format("{}: this --scale cannot show a frequency of {}; raise --fmin", signal.name, low));
    }
    if (array.rate) return {"Frequency", render::Unit::hertz, low, high, scale};
    return {"Frequency (cycles per sample)", render::Unit::other, low, high, scale};
}

std::string caption_of(const ArrayInfo& signal, const FrameRecipe& recipe) {
    const Framing framing = framing_of(recipe);
    std::string caption = signal.rate ? render::hertz_text(*signal.rate) + "  ·  " : "";
    caption += fmt::format("{} window {}", framing.window, framing.window_length);
    return caption + fmt::format("  ·  FFT {}  ·  hop {}", recipe.length, framing.hop);
}

}  // namespace fftpipe
