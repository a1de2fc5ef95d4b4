#include "dsp/mel.hpp"

#include <algorithm>
#include <cmath>

namespace fftpipe {
namespace {

constexpr double slaney_knee_hertz = 1000;
constexpr double slaney_knee_mel = 15;
constexpr double slaney_log_step = 0.06875177742094912;  // ln(6.4) / 27

struct Triangle {
    double left;
    double peak;
    double right;

    double height_at(double x) const {
        return std::min((x - left) / (peak - left), (right - x) / (right - peak));
    }
};

std::vector<double> corners_in_mel(const MelBank& bank, double rate) {
    const double lowest = hertz_to_mel(bank.lowest, bank.scale);
    const double step = (hertz_to_mel(bank.top(rate), bank.scale) - lowest) / (bank.bands + 1);
    std::vector<double> corners(bank.bands + 2);
    for (std::uint32_t i = 0; i < corners.size(); ++i) corners[i] = lowest + i * step;
    return corners;
}

Band mel_band(const MelBank& bank, const Triangle& in_mel, double bin_width, std::uint64_t bins) {
    const Triangle in_hertz{mel_to_hertz(in_mel.left, bank.scale), mel_to_hertz(in_mel.peak, bank.scale),
                            mel_to_hertz(in_mel.right, bank.scale)};
    const double peak = bank.norm == MelNorm::slaney ? 2 / (in_hertz.right - in_hertz.left) : 1;
    Band band;
    band.weights.reserve(static_cast<std::size_t>(
        std::min((in_hertz.right - in_hertz.left) / bin_width + 1, static_cast<double>(bins))));
    for (auto bin = static_cast<std::uint64_t>(in_hertz.left / bin_width); bin < bins; ++bin) {
        const double hertz = static_cast<double>(bin) * bin_width;
        if (hertz >= in_hertz.right) break;
        const double height = bank.straight_in_mel ? in_mel.height_at(hertz_to_mel(hertz, bank.scale))
                                                   : in_hertz.height_at(hertz);
        if (height <= 0) continue;
        if (band.weights.empty()) band.first_bin = static_cast<std::uint32_t>(bin);
        band.weights.push_back(peak * height);
    }
    return band;
}

}  // namespace

double hertz_to_mel(double hertz, MelScale scale) {
    if (scale == MelScale::htk) return 1127 * std::log1p(hertz / 700);
    if (hertz < slaney_knee_hertz) return hertz * slaney_knee_mel / slaney_knee_hertz;
    return slaney_knee_mel + std::log(hertz / slaney_knee_hertz) / slaney_log_step;
}

double mel_to_hertz(double mel, MelScale scale) {
    if (scale == MelScale::htk) return 700 * std::expm1(mel / 1127);
    if (mel < slaney_knee_mel) return mel * slaney_knee_hertz / slaney_knee_mel;
    return slaney_knee_hertz * std::exp((mel - slaney_knee_mel) * slaney_log_step);
}

std::vector<double> mel_centres(const MelBank& bank, double rate) {
    const std::vector<double> corners = corners_in_mel(bank, rate);
    std::vector<double> centres(bank.bands);
    for (std::uint32_t i = 0; i < bank.bands; ++i) centres[i] = mel_to_hertz(corners[i + 1], bank.scale);
    return centres;
}

std::vector<Band> mel_bands(const MelBank& bank, double rate, std::uint64_t length) {
    const std::vector<double> corners = corners_in_mel(bank, rate);
    std::vector<Band> bands(bank.bands);
    for (std::uint32_t i = 0; i < bank.bands; ++i) {
        const Triangle in_mel{corners[i], corners[i + 1], corners[i + 2]};
        bands[i] = mel_band(bank, in_mel, rate / static_cast<double>(length), length / 2 + 1);
    }
    return bands;
}

}  // namespace fftpipe
