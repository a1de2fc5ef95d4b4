#include "commands/spectrogram/picture_frames.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "commands/filters/zoom.hpp"
#include "core/arithmetic.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t longest_usual = 32768;
/// What a view that needs more than that is zoomed for.
constexpr double zoomed_length = 8192;
/// With fewer bins of the window in view, a tone is a broad stripe.
constexpr double least_bins = 48;
/// Whoever crops to less than this share of the rate is after tones, and gets those bins.
constexpr double narrow_view = 0.125;

/// Few, since each costs a kernel compile. A shorter window is padded, which also smooths the picture.
std::uint64_t usual_length(double at_least) {
    return at_least <= 2048 ? 2048 : at_least <= 8192 ? 8192 : longest_usual;
}

std::uint64_t length_for(std::uint64_t window) {
    return std::max(usual_length(static_cast<double>(window)), std::bit_ceil(window));
}

/// The samples that the picture shows, among those that were selected.
struct TimeCrop {
    TimeCrop(const SourceInfo& signal, const Selection& selection) {
        const auto samples_in = [&](double seconds) {
            return static_cast<std::uint64_t>(
                std::clamp(std::round(seconds * signal.array.rate.value_or(1)), 0.0, 0x1p60));
        };
        if (selection.start) first = samples_in(*selection.start - signal.origin);
        if (selection.duration) length = std::max<std::uint64_t>(samples_in(*selection.duration), 1);
    }

    std::uint64_t first = 0;
    std::uint64_t length = unknown_size;
};

Framing fitting_frames(std::unique_ptr<Source>& signal, const TimeCrop& crop, const FrameSettings& given,
                       render::Size panel, const render::PlotAxis& frequencies) {
    const double rate = signal->info().array.rate.value_or(1);
    const double sharp = sharp_window(frequencies, panel.height, rate);
    const std::uint64_t longest = usual_length(sharp / 2);
    const std::uint64_t horizon = std::max<std::uint64_t>(
        1 << 21, panel.width *
                     std::min(given.n.value_or(given.win_length ? length_for(*given.win_length) : longest),
                              longest_usual) /
                     2);
    const std::uint64_t samples =
        std::max(look_ahead(signal, crop.first + std::min(horizon, crop.length)), crop.first + 1) -
        crop.first;
    const bool is_long = samples == horizon;
    const auto count = static_cast<double>(samples);
    const double samples_per_pixel = count / panel.width;

    // A short input shares the blur evenly: a click gets as wide as a tone gets thick.
    const double even = std::min(std::sqrt(sharp * samples_per_pixel) + 1, count);
    // Under 256 samples, though, even a voice's harmonics run together.
    const double for_voices = std::min(count / 16, 256.0);
    const double view = (frequencies.high - frequencies.low) / rate;
    const double for_view = view < narrow_view ? std::min(count / 4, least_bins / view) : 0;
    const std::uint64_t balanced =
        round_up(static_cast<std::uint64_t>(std::max({even, for_voices, for_view})), 16);
    const std::uint64_t window =
        given.win_length.value_or(given.n.value_or(is_long ? longest : std::min(balanced, longest)));
    const std::uint64_t hop =
        std::min(widest_hop(given, window), static_cast<std::uint64_t>(samples_per_pixel));
    return framing_of(given, {length_for(window), window, std::max<std::uint64_t>(hop, 1)});
}

/// Keeps as much around the crop as the windows reach.
void frame_with_neighbours(std::unique_ptr<Source>& signal, const TimeCrop& crop, Framing& framing) {
    if (crop.first == 0 && crop.length == unknown_size) return;
    const std::uint64_t reach = std::min(framing.overhang(), framing.window_length / 2 + 1);
    framing.crop_start = std::min(crop.first, reach);
    framing.crop_length = crop.length;
    signal = steps_of(std::move(signal), crop.first - framing.crop_start,
                      crop.length == unknown_size
                          ? unknown_size
                          : framing.crop_start + crop.length + reach + framing.extra_padding);
}

}  // namespace

double sharp_window(const render::PlotAxis& axis, int pixels, double rate) {
    double below = axis.low, above = axis.high;
    while (axis.position(above) - axis.position(below) > 1e-3) {
        const double middle = (below + above) / 2;
        (axis.position(middle) < 0.5 ? below : above) = middle;
    }
    const double pixels_per_hertz = (axis.position(above) - axis.position(below)) * pixels / (above - below);
    return 2 * rate * pixels_per_hertz;
}

std::uint64_t widest_hop(const FrameSettings& given, std::uint64_t window) {
    return std::max<std::uint64_t>(window / (given.window.value_or("hann") == "hann" ? 2 : 4), 1);
}

double crop_margin(const SourceInfo& input, const SpectrogramRequest& request, const TaskSetup& setup) {
    const SpectrogramSettings& given = request.given;
    const double rate = signal_rate(input, given.axis, setup).value_or(1);
    const std::uint64_t longest = given.window_length.value_or(given.length.value_or(longest_usual));
    // A window reaches half its length, and the last one lies up to a hop past the end.
    const double margin = static_cast<double>(longest + given.hop.value_or(0)) / rate;
    if (given.length || given.window_length) return margin;
    // That of a zoom follows from the view, and is no longer than the crop.
    const double top = input.array.centre_frequency + rate / 2;
    const double width =
        given.fmax.value_or(top) - given.fmin.value_or(input.array.type.complex ? top - rate : 0);
    const auto rows = static_cast<double>(given.plot.size.empty() ? 512 : given.plot.size.back());
    return std::max(
        margin, std::min(4 * rows / std::abs(width), setup.options.selection.duration.value_or(HUGE_VAL)));
}

PictureFrames frames_for_picture(View& signal, const SpectrogramRequest& request, render::Size panel,
                                 const render::PlotAxis& frequencies, const TaskSetup& setup) {
    FrameSettings given = request.frames();
    PictureFrames frames;
    const double needed = sharp_window(frequencies, panel.height, signal.info().array.rate.value_or(1)) / 2;
    if (needed > longest_usual && !given.n && !given.win_length && request.recipe.values.mel.bands == 0) {
        frames.decimation =
            zoom_in(signal, {frequencies.low, frequencies.high, needed / zoomed_length}, setup);
        if (given.hop) given.hop = ceil_div(*given.hop, frames.decimation);
    }
    const TimeCrop crop(signal.info(), setup.options.selection);
    Framing& framing = frames.framing;
    framing = request.preset != nullptr ? request.picture_framing()
                                        : fitting_frames(signal.source, crop, given, panel, frequencies);
    // So that the last frame is centred at or past the end.
    if (framing.padding == Padding::zeros) framing.extra_padding = std::min(framing.hop - 1, framing.length);
    frame_with_neighbours(signal.source, crop, framing);
    return frames;
}

}  // namespace fftpipe
