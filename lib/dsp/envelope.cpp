#include "dsp/envelope.hpp"

#include <numbers>
#include <numeric>

namespace fftpipe {
namespace {

constexpr std::size_t envelope_points = 48;
/// Points lie unevenly, so that no beat can hide between them, but the pattern repeats after this many.
constexpr std::size_t envelope_lag = 8;
/// Towards its ends, a window leaves too little to divide by.
constexpr double envelope_span = 0.7;

double mean_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double covariance(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size()) -
           mean_of(a) * mean_of(b);
}

/// The power of one sample of the inverse transform of `bins`, and the square of the window there. `place`
/// runs from 0 to 1.
std::pair<double, double> windowed_power(const AveragedSpectrum& spectrum, BinRange bins, double place) {
    const auto length = static_cast<double>(spectrum.length());
    const double sample = std::floor(place * length);
    const auto turn = std::polar(1.0, -2 * std::numbers::pi * sample / length);
    std::complex<double> sum;
    for (std::int64_t bin = bins.first; bin <= bins.last; ++bin) sum = sum * turn + spectrum.value(bin);
    return {std::norm(sum), std::pow(spectrum.window[static_cast<std::size_t>(sample)], 2)};
}

}  // namespace

double unweighted_share(const AveragedSpectrum& spectrum, BinRange bins) {
    constexpr int points = 200;
    constexpr double least_weight = 2e-4;
    double weighted = 0, weights = 0, even = 0, evens = 0;
    for (int point = 0; point < points; ++point) {
        const auto [power, weight] = windowed_power(spectrum, bins, (point + 0.5) / points);
        weighted += power;
        weights += weight;
        even += power / (weight + least_weight);
        evens += weight / (weight + least_weight);
    }
    return even / evens / (weighted / weights);
}

Envelope::Envelope(const AveragedSpectrum& spectrum, BinRange bins) {
    for (std::size_t point = 0; point < envelope_points; ++point) {
        const double jitter = std::fmod(std::sqrt(2.0 + 3.0 * static_cast<double>(point % envelope_lag)), 1);
        const double place = (static_cast<double>(point) + jitter) / envelope_points - 0.5;
        const auto [power, weight] = windowed_power(spectrum, bins, 0.5 + place * envelope_span);
        powers_.push_back(power / weight);
    }
}

double Envelope::variation() const {
    std::vector<double> amplitudes = powers_;
    for (double& level : amplitudes) level = std::sqrt(level);
    return std::sqrt(std::abs(covariance(amplitudes, amplitudes))) / mean_of(amplitudes);
}

bool Envelope::beats() const {
    // Only for a sinusoid on an offset is p(t - lag) + p(t + lag) = 2 cos(angle) p(t) + a constant.
    std::vector<double> middles, neighbours;
    for (std::size_t i = envelope_lag; i + envelope_lag < envelope_points; ++i) {
        middles.push_back(powers_[i]);
        neighbours.push_back(powers_[i - envelope_lag] + powers_[i + envelope_lag]);
    }
    const double slope = covariance(middles, neighbours) / covariance(middles, middles);
    const double misfit = covariance(neighbours, neighbours) / covariance(middles, middles) - slope * slope;
    // A fade has a slope of 2 or more.
    return slope < 1.96 && misfit < 0.01;
}

}  // namespace fftpipe
