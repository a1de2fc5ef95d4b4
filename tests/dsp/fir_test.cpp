#include "dsp/fir.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

namespace fftpipe::test {
namespace {

/// With the delay removed.
std::complex<double> fir_response(const std::vector<double>& taps, bool complex, double frequency) {
    const std::size_t length = taps.size() / (complex ? 2 : 1);
    const std::complex<double> step = std::polar(1.0, -2 * std::numbers::pi * frequency);
    std::complex<double> sum;
    for (std::size_t i = length; i-- > 0;)
        sum = sum * step + (complex ? std::complex(taps[2 * i], taps[2 * i + 1]) : taps[i]);
    return sum * std::polar(1.0, std::numbers::pi * frequency * static_cast<double>(length - 1));
}

TEST_CASE("a filter halves at its edges, and beyond half a transition is within 1e-5 of 1 or of 0") {
    std::mt19937_64 random(7);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 40; ++trial) {
        const bool complex = trial % 2 == 1, stop = trial % 4 >= 2;
        const double bottom = complex ? -0.5 : 0;
        const double low = between(bottom + 0.03, 0.3), high = between(low + 0.03, 0.47);
        // Up to the widest that filter accepts.
        const double widest = std::min({high - low, (complex ? 1 : 2) * std::min(low - bottom, 0.5 - high)});
        const double transition = trial % 8 < 4 ? widest : widest * between(0.1, 1);
        FirDesign design{{{low, high}}, transition, complex};
        if (stop) design.bands = {{bottom, low}, {high, 0.5}};
        const std::vector<double> taps = design.taps();
        INFO(low, " to ", high, ", transition ", transition, ", trial ", trial);
        REQUIRE(static_cast<double>(taps.size()) == design.length() * (complex ? 2 : 1));

        double worst = 0;
        const auto probe = [&](double frequency) {
            const double distance = std::min(std::abs(frequency - low), std::abs(frequency - high));
            if (distance < transition * 0.4999 || frequency < bottom || frequency > 0.5) return;
            const double wanted = (frequency > low && frequency < high) != stop ? 1 : 0;
            worst = std::max(worst, std::abs(fir_response(taps, complex, frequency) - wanted));
        };
        for (const double edge : {low, high}) {
            CHECK(std::abs(fir_response(taps, complex, edge) - 0.5) < 1e-4);
            // The first side lobes are the highest.
            for (int step = 0; step < 30; ++step) {
                for (const int side : {-1, 1}) probe(edge + side * transition * (0.5 + step / 100.0));
            }
        }
        for (int i = 0; i < 30; ++i) probe(between(bottom, 0.5));
        CHECK(worst < 1e-5);
    }
}

TEST_CASE("a band with no edge is one tap") {
    CHECK(FirDesign{{{0, 0.5}}, 0.01}.taps() == std::vector<double>{1});
    CHECK(FirDesign{{{-0.5, 0.5}}, 0.01, true}.taps() == std::vector<double>{1, 0});
}

}  // namespace
}  // namespace fftpipe::test
