#include "dsp/fir.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "dsp/window.hpp"

namespace fftpipe {
namespace {

/// 100 dB are promised. The ripples of two edges may add up to 6 dB, and Kaiser's formulas are only a fit.
constexpr double design_attenuation = 110;
constexpr double radians_per_cycle = 2 * std::numbers::pi;

/// The impulse response of the bands with perfect edges, `offset` taps from its middle.
std::complex<double> ideal_tap(const std::vector<PassBand>& bands, double offset) {
    std::complex<double> sum;
    for (const PassBand& band : bands) {
        const double half_turns = std::numbers::pi * offset;
        const double sinc = offset == 0 ? band.width() : std::sin(half_turns * band.width()) / half_turns;
        sum += sinc * std::polar(1.0, half_turns * (band.low + band.high));
    }
    return sum;
}

}  // namespace

double FirDesign::length() const {
    const bool has_no_edge = bands.size() == 1 && bands.front().width() == (complex ? 1 : 0.5);
    if (has_no_edge) return 1;
    return 2 * std::ceil((design_attenuation - 7.95) / (2.285 * radians_per_cycle * transition) / 2) + 1;
}

std::vector<double> FirDesign::taps() const {
    const auto middle = static_cast<std::size_t>(length()) / 2;
    const WindowShape window = kaiser_window(0.1102 * (design_attenuation - 8.7));
    std::vector<double> taps((2 * middle + 1) * (complex ? 2 : 1));
    for (std::size_t i = 0; i <= middle; ++i) {
        const auto offset = static_cast<double>(i);
        const double weight = i == 0 ? 1 : window(0.5 - offset / static_cast<double>(2 * middle));
        const std::complex<double> tap = weight * ideal_tap(bands, offset);
        if (complex) {
            taps[2 * (middle - i)] = taps[2 * (middle + i)] = tap.real();
            taps[2 * (middle - i) + 1] = -tap.imag();
            taps[2 * (middle + i) + 1] = tap.imag();
        } else {
            taps[middle - i] = taps[middle + i] = 2 * tap.real();
        }
    }
    return taps;
}

}  // namespace fftpipe
