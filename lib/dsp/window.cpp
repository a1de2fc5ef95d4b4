#include "dsp/window.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string_view>

#include "core/thread_pool.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

/// (a0 - a1 cos x + a2 cos 2x - ...) ^ power
struct CosineWindow {
    std::string_view name;
    std::array<double, 7> terms;
    double power = 1;
    bool symmetric = false;
};

constexpr CosineWindow cosine_windows[] = {
    {"hann", {0.5, 0.5}},
    {"hamming", {0.54, 0.46}},
    {"blackman", {0.42, 0.5, 0.08}},
    {"blackmanharris", {0.35875, 0.48829, 0.14128, 0.01168}},
    {"blackmanharris7",
     {0.27105140069342, 0.43329793923448, 0.21812299954311, 0.06592544638803, 0.01081174209837,
      0.00077658482522, 0.00001388721735}},
    {"flattop", {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}},
    {"rect", {1}},
    {"povey", {0.5, 0.5}, 0.85, true},
};

constexpr std::string_view kaiser_prefix = "kaiser:";
constexpr double largest_beta = 700;  // I0 overflows soon after

double cosine_weight(const CosineWindow& window, double position) {
    double sum = window.terms[0];
    for (std::size_t k = 1; k < window.terms.size() && window.terms[k] != 0; ++k) {
        sum += (k % 2 == 0 ? 1 : -1) * window.terms[k] * std::cos(2 * std::numbers::pi * k * position);
    }
    // An inverse would divide by the rounding error that stands for Blackman's zero.
    if (std::abs(sum) < 1e-16) return 0;
    return window.power == 1 ? sum : std::pow(sum, window.power);
}

/// Its power series. `std::cyl_bessel_i` is so slow that it would take a tenth of a short filter job's time.
double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-17 * sum; ++k) sum += term *= x * x / (4 * k * k);
    return sum;
}

WindowShape kaiser_shape(std::string_view text) {
    double beta = -1;
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), beta).ptr;
    if (end != text.data() + text.size() || !(beta >= 0 && beta <= largest_beta)) {
        throw UsageError(
            fmt::format("a Kaiser window needs a beta from 0 to {}, as in kaiser:8.6", largest_beta));
    }
    return kaiser_window(beta);
}

std::vector<double> sample_window(const WindowShape& shape, std::uint64_t length, bool symmetric) {
    if (length == 1) return {1};
    const std::uint64_t period = symmetric ? length - 1 : length;
    std::vector<double> window(length);
    parallel_for(length / 2 + 1, 1 << 14, [&](std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t i = first; i < end; ++i)
            window[i] = shape(static_cast<double>(i) / static_cast<double>(period));
    });
    for (std::uint64_t i = length / 2 + 1; i < length; ++i) window[i] = window[period - i];
    return window;
}

}  // namespace

WindowShape kaiser_window(double beta) {
    return [beta, peak = bessel_i0(beta)](double position) {
        return bessel_i0(2 * beta * std::sqrt(position * (1 - position))) / peak;
    };
}

std::vector<std::string> window_names() {
    std::vector<std::string> names;
    for (const CosineWindow& window : cosine_windows) names.emplace_back(window.name);
    names.push_back(fmt::format("{}BETA", kaiser_prefix));
    return names;
}

std::vector<double> make_window(const std::string& name, std::uint64_t length, bool symmetric) {
    if (name.starts_with(kaiser_prefix)) {
        return sample_window(kaiser_shape(std::string_view(name).substr(kaiser_prefix.size())), length,
                             symmetric);
    }
    for (const CosineWindow& window : cosine_windows) {
        if (window.name != name) continue;
        return sample_window([&](double position) { return cosine_weight(window, position); }, length,
                             symmetric || window.symmetric);
    }
    throw UsageError(fmt::format("the window must be one of {}", fmt::join(window_names(), ", ")));
}

std::vector<double> centred_in(const std::vector<double>& window, std::uint64_t length) {
    std::vector<double> padded(length);
    std::copy(window.begin(), window.end(), padded.data() + (length - window.size()) / 2);
    return padded;
}

double window_sum(std::span<const double> window) {
    return std::accumulate(window.begin(), window.end(), 0.0);
}

double window_energy(std::span<const double> window) {
    return std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
}

bool can_be_inverted(const std::vector<double>& window, std::uint64_t hop) {
    if (hop > window.size()) return false;
    std::vector<double> weight(hop);
    for (std::size_t i = 0; i < window.size(); ++i) weight[i % hop] += window[i] * window[i];
    return *std::min_element(weight.begin(), weight.end()) > 1e-10;
}

}  // namespace fftpipe
