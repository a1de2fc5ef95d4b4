// The standards' own texts were not at hand. The values of IEC 61672-1's table 3 are as pyfar lists them, and
// the class 1 limits of IEC 61260-1 as Acoustics.jl does.
#include <doctest/doctest.h>

#include <cmath>

#include "dsp/octave_bands.hpp"
#include "dsp/weighting.hpp"
#include "dsp/window.hpp"
#include "dsp/window_response.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("the weightings round to the table of IEC 61672-1, from 10 Hz to 20 kHz") {
    const double a[] = {-70.4, -63.4, -56.7, -50.5, -44.7, -39.4, -34.6, -30.2, -26.2, -22.5, -19.1, -16.1,
                        -13.4, -10.9, -8.6,  -6.6,  -4.8,  -3.2,  -1.9,  -0.8,  0,     0.6,   1,     1.2,
                        1.3,   1.2,   1,     0.5,   -0.1,  -1.1,  -2.5,  -4.3,  -6.6,  -9.3};
    const double c[] = {-14.3, -11.2, -8.5, -6.2, -4.4, -3, -2,   -1.3, -0.8, -0.5, -0.3, -0.2,
                        -0.1,  0,     0,    0,    0,    0,  0,    0,    0,    0,    -0.1, -0.2,
                        -0.3,  -0.5,  -0.8, -1.3, -2,   -3, -4.4, -6.2, -8.5, -11.2};
    for (int i = 0; i < 34; ++i) {
        CAPTURE(i);
        const double hertz = 10 * std::pow(10, i / 10.0);
        CHECK(std::abs(10 * std::log10(weight_at(Weighting::a, hertz)) - a[i]) <= 0.0505);
        CHECK(std::abs(10 * std::log10(weight_at(Weighting::c, hertz)) - c[i]) <= 0.0505);
    }
    CHECK(weight_at(Weighting::a, 0) == 0);
}

TEST_CASE("bands are chosen by their nominal middles, and end by the Nyquist frequency") {
    const auto thirds = octave_bands(1, 20, 20000, 24000);
    REQUIRE(thirds.size() == 31);
    CHECK(thirds.front().middle == doctest::Approx(19.953).epsilon(1e-4));
    CHECK(thirds[17].middle == 1000);
    CHECK(thirds[17].low == doctest::Approx(891.25));
    CHECK(thirds[17].high == thirds[18].low);
    CHECK(octave_bands(1, 20, 20000, 22050).size() == 30);
    CHECK(octave_bands(1, 12500, 12500, 24000).size() == 1);
    const auto octaves = octave_bands(3, 31.5, 16000, 24000);
    REQUIRE(octaves.size() == 10);
    CHECK(octaves[5].middle == 1000);
    CHECK(octaves[5].high == doctest::Approx(1412.54));
}

TEST_CASE("a band meets class 1 of IEC 61260-1 with the widest bins that it accepts") {
    struct Limit {
        double octaves, least, most;
    };
    const Limit limits[] = {{0, -0.4, 0.4}, {0.125, -0.4, 0.5}, {0.25, -0.4, 0.7}, {0.375, -0.4, 1.4},
                            {1, 16.6, 1e9}, {2, 40.5, 1e9},     {3, 60, 1e9},      {4, 70, 1e9}};
    const std::vector<double> window = make_window("hann", 1024);
    const WindowResponse response(window);
    const auto ratio_of = [](double octaves) { return std::pow(10, 0.3 * octaves); };
    for (const int thirds : {1, 3}) {
        const OctaveBand band = octave_bands(thirds, 1000, 1000, 1e6).at(0);
        for (double bin_width = band.widest_bin(); bin_width > band.widest_bin() / 2; bin_width *= 0.99) {
            const Band shares = bins_of(band, bin_width);
            const auto attenuation = [&](double hertz) {
                double power = 0;
                for (std::size_t i = 0; i < shares.weights.size(); ++i) {
                    const auto bin = static_cast<double>(shares.first_bin + i);
                    // A real tone's mirror image leaks too.
                    power += shares.weights[i] * std::pow(std::abs(response.at(bin - hertz / bin_width)) +
                                                              std::abs(response.at(bin + hertz / bin_width)),
                                                          2);
                }
                return -10 * std::log10(power / (1024 * window_energy(window)) + 1e-30);
            };
            for (const Limit& limit : limits) {
                const double ratio =
                    1 + (ratio_of(thirds / 6.0) - 1) / (ratio_of(0.5) - 1) * (ratio_of(limit.octaves) - 1);
                for (const double found : {attenuation(1000 * ratio), attenuation(1000 / ratio)}) {
                    INFO(thirds, " thirds, bins of ", bin_width, ", ", limit.octaves, " octaves: ", found);
                    CHECK((found >= limit.least && found <= limit.most));
                }
            }
        }
    }
}

}  // namespace
}  // namespace fftpipe::test
