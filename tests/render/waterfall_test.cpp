#include <doctest/doctest.h>

#include <random>

#include "render/terminal_text.hpp"
#include "render/waterfall.hpp"

namespace fftpipe::render {
namespace {

TEST_CASE("a waterfall puts a tone under its frequency, in a window of any size") {
    std::mt19937 random(19);
    WaterfallStyle style{.labels = {.x = {"Frequency", Unit::hertz, 0, 8000}},
                         .colors = colormap("gray"),
                         .scale_for = [](const LevelGrid&) {
                             return PlotAxis{"dB", Unit::other, -100, 0};
                         }};
    for (int bin = 0; bin <= 1000; ++bin) style.bin_positions.push_back(bin / 1000.0);
    Waterfall waterfall(style);
    for (int trial = 0; trial < 20; ++trial) {
        const Size window{static_cast<int>(trial < 3 ? trial + 1 : 20 + random() % 200),
                          static_cast<int>(1 + random() % 8)};
        waterfall.draw(window);
        const std::size_t bin = random() % 1000;
        WaterfallRow row{std::vector<double>(1001)};
        row.powers[bin] = 1;
        std::string text = waterfall.add(row);
        if (trial < 3) continue;
        text.resize(text.find(";255;255;255m"));
        int column = 0;
        for (std::size_t at = 0; (at = text.find("▌", at + 1)) != text.npos;) ++column;
        CHECK(std::abs(column + 0.5 - static_cast<double>(bin) / 1000 * (window.width - gutter - 1)) <= 0.51);
    }
}

TEST_CASE("any bytes become text that cannot control a terminal") {
    CHECK(printable("a\x1b\xC2\x9B\xE2\x80\xAE"
                    "é\xff\xE2\x82") == "a   é\uFFFD\uFFFD\uFFFD");
    CHECK(printable("Привет", 4) == "При…");
    std::mt19937 random(20);
    for (int trial = 0; trial < 2000; ++trial) {
        std::string bytes(random() % 12, ' ');
        for (char& byte : bytes) byte = static_cast<char>(random());
        const std::string text = printable(bytes);
        CHECK(printable(text) == text);
        CHECK(text.find_first_of("\x1b\a\r\n") == text.npos);
    }
}

}  // namespace
}  // namespace fftpipe::render
