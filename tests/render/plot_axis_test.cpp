#include "render/plot_axis.hpp"

#include <cmath>
#include <random>
#include <set>

#include <doctest/doctest.h>

using namespace fftpipe::render;

namespace {

std::string labels_of(const PlotAxis& axis, int length) {
    std::string labels = axis.title() + ":";
    for (const Tick& tick : axis.ticks(length, [](std::string_view) { return 100; }))
        labels += " " + tick.label;
    return labels;
}

}  // namespace

TEST_CASE("time is counted in the unit that suits its range") {
    CHECK(labels_of({"t", Unit::seconds, 0, 3}, 400) == "t (s): 0 1 2 3");
    CHECK(labels_of({"t", Unit::seconds, 0, 0.5}, 300) == "t (ms): 0 200 400");
    CHECK(labels_of({"t", Unit::seconds, 0, 12e-6}, 300) == "t (µs): 0 5 10");
    CHECK(labels_of({"t", Unit::seconds, 0, 130}, 500) == "t (m:ss): 0:00 0:30 1:00 1:30 2:00");
    CHECK(labels_of({"t", Unit::seconds, 0, 10800}, 400) == "t (h:mm:ss): 0:00:00 1:00:00 2:00:00 3:00:00");
    CHECK(labels_of({"t", Unit::seconds, 179.5, 180.5}, 250) == "t (m:ss): 2:59.5 3:00.0 3:00.5");
}

TEST_CASE("frequencies get a prefix, and enough digits to differ") {
    CHECK(labels_of({"f", Unit::hertz, 0, 22050}, 500) == "f (kHz): 0 5 10 15 20");
    CHECK(labels_of({"f", Unit::hertz, -1e3, 1e3}, 250) == "f (Hz): −1000 0 1000");
    CHECK(labels_of({"f", Unit::hertz, 1089.9e6, 1090.1e6}, 250) == "f (MHz): 1089.9 1090.0 1090.1");
    CHECK(hertz_text(44100) == "44.1 kHz");
}

TEST_CASE("curved scales mark decades first") {
    const PlotAxis log{"f", Unit::hertz, 10, 10000, Scale::log};
    CHECK(log.position(100) == doctest::Approx(1.0 / 3));
    CHECK(labels_of(log, 400) == "f (Hz): 10 100 1k 10k");
    CHECK(labels_of(log, 1100) == "f (Hz): 10 20 50 100 200 500 1k 2k 5k 10k");
    CHECK(labels_of({"f", Unit::hertz, 0, 8000, Scale::mel}, 800) == "f (Hz): 0 500 1k 2k 3k 5k 8k");
    CHECK(labels_of({"f", Unit::hertz, 430, 450, Scale::log}, 250) == "f (Hz): 430 440 450");
}

TEST_CASE("any axis gets distinct ticks that lie on it and do not crowd") {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> exponent(-6, 7);
    for (int trial = 0; trial < 500; ++trial) {
        const double span = std::pow(10, exponent(random));
        const double low = span * std::pow(10, exponent(random) / 2);
        const auto unit = static_cast<Unit>(trial % 3);
        const PlotAxis axis{"x", unit, low, low + span,
                            unit == Unit::hertz ? static_cast<Scale>(trial / 3 % 3) : Scale::linear};
        INFO(low, " + ", span, ", trial ", trial);
        const std::vector<Tick> ticks = axis.ticks(800, [](std::string_view) { return 60; });
        REQUIRE(ticks.size() >= 3);
        CHECK(ticks.front().position > -1e-3);
        CHECK(ticks.back().position < 1 + 1e-3);
        std::set<std::string> labels;
        for (std::size_t i = 0; i < ticks.size(); ++i) {
            CHECK(labels.insert(ticks[i].label).second);
            if (i > 0) CHECK((ticks[i].position - ticks[i - 1].position) * 800 >= 60);
        }
    }
}
