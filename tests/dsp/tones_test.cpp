#include "dsp/tones.hpp"

#include <complex>
#include <functional>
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

/// The tones in one segment of `signal`, a function of the time from 0 to 1. Real ones take its real part.
Tones tones_of(const std::function<std::complex<double>(double)>& signal, bool complex_signal = false,
               const std::string& window_name = "hann", int length = segment_length) {
    const std::vector<double> window = make_window(window_name, length);
    std::vector<std::complex<double>> samples, bins;
    for (int i = 0; i < length; ++i) {
        const std::complex<double> sample = signal(static_cast<double>(i) / length);
        samples.push_back((complex_signal ? sample : sample.real()) * window[i]);
    }
    std::vector<double> power;
    for (int bin = complex_signal ? -length / 2 : 0; bin < length / 2 + !complex_signal; ++bin) {
        const std::complex<double> step = turns(static_cast<double>(bin) / length);
        std::complex<double> sum;
        for (const auto sample : samples) sum = sum * step + sample;
        bins.push_back(sum * step);
        power.push_back(std::norm(sum));
    }
    return strongest_tones({power, bins, window, complex_signal}, 10);
}

/// What is found among these tones and white noise, on an offset if they are real.
std::vector<Tone> found_in(const std::vector<Tone>& tones, const std::string& window_name,
                           bool complex_signal, double noise) {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    const auto signal = [&](double time) {
        std::complex<double> sample = (complex_signal ? 0 : 2.5) + noise * normal(random);
        for (const Tone& tone : tones)
            sample += tone.amplitude * turns(tone.cycles_per_sample * time * segment_length + 0.1);
        return sample;
    };
    return tones_of(signal, complex_signal, window_name).found;
}

bool is_near(const Tone& tone, double cycles, double amplitude, int length = segment_length) {
    return std::abs(tone.cycles_per_sample * length - cycles) <= 0.005 * cycles &&
           std::abs(tone.amplitude / amplitude - 1) <= 0.02;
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
    CHECK(found_in({}, "hann", true, 0.1).empty());
}

TEST_CASE("a tone 100 dB below another is found") {
    const std::vector<Tone> found = found_in({{0.1003, 1}, {0.3007, 1e-5}}, "hann", false, 1e-7);
    REQUIRE(found.size() == 2);
    CHECK(found[1].amplitude * 1e5 == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("a complex signal's offset is a carrier") {
    const std::vector<Tone> found = found_in({{0, 0.5}}, "hann", true, 1e-3);
    REQUIRE(found.size() == 1);
    CHECK(std::abs(found[0].cycles_per_sample) < 1e-5);
    CHECK(found[0].amplitude == doctest::Approx(0.5).epsilon(0.001));
}

TEST_CASE("of two tones, each is listed rightly or not at all") {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> unit;
    for (int trial = 0; trial < 150; ++trial) {
        const double cycles = 3 + 40 * unit(random), gap = 0.7 + 7 * unit(random), phase = unit(random);
        CAPTURE(trial);
        const Tones tones = tones_of(
            [&](double time) { return turns(cycles * time) + 0.7 * turns((cycles + gap) * time + phase); });
        for (const Tone& tone : tones.found)
            CHECK((is_near(tone, cycles, 1) || is_near(tone, cycles + gap, 0.7)));
        CHECK((tones.found.size() == 2 || (gap < 5 && tones.unresolved)));
    }
}

TEST_CASE("two cycles are enough for a tone") {
    for (const double cycles : {2.0, 2.4, 3.5}) {
        const Tones tones = tones_of([&](double time) { return turns(cycles * time + 0.3); });
        REQUIRE(tones.found.size() == 1);
        CHECK(is_near(tones.found[0], cycles, 1));
    }
}

TEST_CASE("a tone that drifts or wavers is one tone, and two that beat are none") {
    constexpr int length = 4096;
    const auto only_tone = [](const std::function<std::complex<double>(double)>& signal) {
        const Tones tones = tones_of(signal, false, "hann", length);
        REQUIRE(tones.found.size() == 1);
        return tones.found[0];
    };
    CHECK(is_near(only_tone([](double t) { return turns(1500 * t + 5 * t * t); }), 1505, 1, length));
    CHECK(is_near(only_tone([](double t) { return turns(1500 * t + 0.25 * std::sin(25 * t)); }), 1500, 1,
                  length));
    const Tone fading = only_tone([](double t) { return std::exp(-2 * t) * turns(1500 * t); });
    CHECK(!fading.steady);
    CHECK(fading.amplitude == doctest::Approx(std::sqrt((1 - std::exp(-4.0)) / 4)).epsilon(0.08).scale(0));
    const Tones pair =
        tones_of([](double t) { return turns(1500 * t) + turns(1501 * t); }, false, "hann", length);
    CHECK(pair.found.empty());
    CHECK(std::abs(pair.unresolved.value_or(0) * length - 1500) < 3);
}

TEST_CASE("a pulse, a step and a dying ring are no tones") {
    for (int step = 0; step < 23; ++step) {
        const double width = 0.01 * std::pow(1.2, step);
        for (const double middle : {0.31, 0.5})
            CHECK(tones_of([=](double t) {
                      return std::abs(t - middle) < width / 2 ? 1.0 : 0.0;
                  }).found.empty());
    }
    CHECK(tones_of([](double t) { return t > 0.5 ? 1.0 : -1.0; }).found.empty());
    CHECK(tones_of([](double t) { return std::exp(-9 * t) * turns(12 * t); }).found.empty());
}
