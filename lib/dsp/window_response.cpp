#include "dsp/window_response.hpp"

#include <algorithm>
#include <numbers>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t most_blocks = 1024;
constexpr double tabled_bins = 256;

}  // namespace

WindowResponse::WindowResponse(std::span<const double> window)
    : length_(static_cast<double>(window.size())),
      block_size_(ceil_div(window.size(), most_blocks)),
      blocks_(ceil_div(window.size(), block_size_)) {
    for (std::size_t i = 0; i < window.size(); ++i) blocks_[i / block_size_] += window[i];

    std::vector<double> distances{0};
    while (distances.back() < std::min(tabled_bins, length_ / 2))
        distances.push_back(distances.back() + std::max(0.25, distances.back() / 8));
    std::ranges::reverse(distances);
    double highest = 0;
    for (const double distance : distances) {
        // A lobe is a bin wide, so one of these lies near the top of one.
        for (const double further : {0.0, 0.25, 0.5, 0.75})
            highest = std::max(highest, std::abs(at(distance + further)));
        bounds_[distance] = highest;
    }
}

std::complex<double> WindowResponse::at(double bins) const {
    const double angle = 2 * std::numbers::pi * bins / length_;
    const auto block = static_cast<double>(block_size_);
    const auto turn = std::polar(1.0, angle * block);
    std::complex<double> sum;
    for (const double weight : blocks_) sum = sum * turn + weight;
    // Horner's rule has measured the phase from the middle of the last block.
    return sum * std::polar(1.0, -angle * (block * static_cast<double>(blocks_.size()) - (block + 1) / 2));
}

double WindowResponse::bound(double bins) const {
    const double distance = std::abs(std::remainder(bins, length_));
    const auto [nearer, height] = *std::prev(bounds_.upper_bound(distance));
    if (distance <= tabled_bins) return height;
    // No window's side lobes fall more slowly than a rectangle's.
    const double angle = std::numbers::pi / length_;
    return height * std::sin(angle * nearer) / std::sin(angle * distance);
}

double WindowResponse::offset_for(double tilt) const {
    double low = 0, high = 0.5;
    for (int halving = 0; halving < 18; ++halving) {
        const double middle = (low + high) / 2;
        const double rise = std::abs(at(1 - middle)) - std::abs(at(1 + middle));
        (rise < std::abs(tilt * at(middle)) ? low : high) = middle;
    }
    return std::copysign(low, tilt);
}

double WindowResponse::variance() const {
    double moment = 0, power = 0;
    for (int bin = -8; bin <= 8; ++bin) {
        const double distance = bin + 0.25;
        moment += distance * distance * std::norm(at(distance));
        power += std::norm(at(distance));
    }
    return moment / power;
}

}  // namespace fftpipe
