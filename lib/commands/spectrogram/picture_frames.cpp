#include "commands/spectrogram/picture_frames.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/arithmetic.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t longest_usual = 32768;

/// Few, since each costs a kernel compile. A shorter window is padded, which also smooths the picture.
std::uint64_t usual_length(double at_least) {
    return at_least <= 2048 ? 2048 : at_least <= 8192 ? 8192 : longest_usual;
}

std::uint64_t length_for(std::uint64_t window) {
    return std::max(usual_length(static_cast<double>(window)), std::bit_ceil(window));
}

/// The window whose tones are a pixel thick, where the axis has its mean resolution.
double sharp_window(const render::PlotAxis& axis, int rows, double rate) {
    double below = axis.low, above = axis.high;
    while (axis.position(above) - axis.position(below) > 1e-3) {
        const double middle = (below + above) / 2;
        (axis.position(middle) < 0.5 ? below : above) = middle;
    }
    const double rows_per_hertz = (axis.position(above) - axis.position(below)) * rows / (above - below);
    return 2 * rate * rows_per_hertz;
}

}  // namespace

Framing frames_for_picture(std::unique_ptr<Source>& signal, const FrameSettings& given, render::Size panel,
                           const render::PlotAxis& frequencies) {
    const double sharp = sharp_window(frequencies, panel.height, signal->info().array.rate.value_or(1));
    const std::uint64_t longest = usual_length(sharp / 2);
    const std::uint64_t horizon = std::max<std::uint64_t>(
        1 << 21, panel.width *
                     std::min(given.n.value_or(given.win_length ? length_for(*given.win_length) : longest),
                              longest_usual) /
                     2);
    const std::uint64_t samples = look_ahead(signal, horizon);
    const bool is_long = samples == horizon;
    const double samples_per_pixel = static_cast<double>(samples) / panel.width;

    // A short input shares the blur evenly: a click gets as wide as a tone gets thick.
    const auto even = static_cast<std::uint64_t>(std::sqrt(sharp * samples_per_pixel));
    // Under 256 samples, though, even a voice's harmonics run together.
    const std::uint64_t balanced =
        round_up(std::max(even + 1, std::min<std::uint64_t>(samples / 16, 256)), 16);
    const std::uint64_t window =
        given.win_length.value_or(given.n.value_or(is_long ? longest : std::min(balanced, longest)));
    // Each sample then lies where some window has at least about half of its height.
    const std::uint64_t widest_hop = window / (given.window.value_or("hann") == "hann" ? 2 : 4);

    return framing_of(given, {length_for(window), window,
                              std::max<std::uint64_t>(
                                  std::min(widest_hop, static_cast<std::uint64_t>(samples_per_pixel)), 1)});
}

}  // namespace fftpipe
