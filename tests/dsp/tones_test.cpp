#include "dsp/tones.hpp"

#include <complex>
#include <numbers>
#include <random>

#include <doctest/doctest.h>

#include "dsp/window.hpp"

using namespace fftpipe;

namespace {

constexpr int segment_length = 512;

std::complex<double> turns(double count) {
    return std::polar(1.0, 2 * std::numbers::pi * count);
}

/// What is found in one segment of an offset of 2.5, these tones, and white noise.
std::vector<Tone> found_in(const std::vector<Tone>& tones, const std::string& window_name,
                           bool complex_signal, double noise) {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    const std::vector<double> window = make_window(window_name, segment_length);
    std::vector<std::complex<double>> samples;
    for (int i = 0; i < segment_length; ++i) {
        std::complex<double> sample = 2.5 + noise * normal(random);
        for (const Tone& tone : tones) sample += tone.amplitude * turns(tone.cycles_per_sample * i + 0.1);
        samples.push_back((complex_signal ? sample : sample.real()) * window[i]);
    }
    std::vector<double> power;
    for (int bin = complex_signal ? -segment_length / 2 : 0; bin < segment_length / 2 + !complex_signal;
         ++bin) {
        const std::complex<double> step = turns(static_cast<double>(bin) / segment_length);
        std::complex<double> sum;
        for (const auto sample : samples) sum = sum * step + sample;
        power.push_back(std::norm(sum));
    }
    return strongest_tones({power, window, complex_signal}, 10);
}

}  // namespace

TEST_CASE("tones are measured between the bins, and no side lobe is taken for one") {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> place(0.08, 0.2);
    for (const char* window :
         {"hann", "hamming", "blackman", "blackmanharris", "flattop", "kaiser:9", "rect"}) {
        for (int trial = 0; trial < 8; ++trial) {
            const bool complex_signal = trial % 2 == 1;
            const std::vector<Tone> tones{{place(random), 1.5},
                                          {(0.25 + place(random)) * (complex_signal ? -1 : 1), 0.4}};
            INFO(std::string(window), ", trial ", trial);
            const std::vector<Tone> found = found_in(tones, window, complex_signal, trial < 4 ? 0 : 1e-3);
            REQUIRE(found.size() == 2);
            // With no window, each tone leaks into the other's bins.
            const double slack = window == std::string("rect") ? 8 : 1;
            for (std::size_t i = 0; i < 2; ++i) {
                CHECK(std::abs(found[i].cycles_per_sample - tones[i].cycles_per_sample) * segment_length <
                      0.02 * slack);
                CHECK(std::abs(found[i].amplitude / tones[i].amplitude - 1) < 0.005 * slack);
            }
        }
    }
}

TEST_CASE("noise and an offset hold no tone") {
    CHECK(found_in({}, "hann", false, 0.1).empty());
    CHECK(found_in({}, "hann", true, 0).empty());
}

TEST_CASE("a tone 100 dB below another is found") {
    const std::vector<Tone> found = found_in({{0.1003, 1}, {0.3007, 1e-5}}, "hann", false, 1e-7);
    REQUIRE(found.size() == 2);
    CHECK(found[1].amplitude * 1e5 == doctest::Approx(1).epsilon(0.01));
}
