#include <random>
#include <set>
#include <sstream>

#include <doctest/doctest.h>

#include "fftpipe/error.hpp"
#include "render/decoded_png.hpp"
#include "render/line_plot.hpp"
#include "render/png.hpp"
#include "render/terminal.hpp"

using namespace fftpipe::render;

namespace {

const Labels plain_labels{.x = {"Time", Unit::seconds, 0, 10}, .y = {"Frequency", Unit::hertz, 0, 8000}};

/// The smallest rectangle around the pixels whose palette entry is at least `entry`.
Rect inked_area(const Canvas& canvas, int entry) {
    int left = canvas.size().width, top = canvas.size().height, right = 0, bottom = 0;
    for (int y = 0; y < canvas.size().height; ++y) {
        for (int x = 0; x < canvas.size().width; ++x) {
            if (canvas.row(y)[x] < entry) continue;
            left = std::min(left, x);
            top = std::min(top, y);
            right = std::max(right, x + 1);
            bottom = std::max(bottom, y + 1);
        }
    }
    return {left, top, right - left, bottom - top};
}

}  // namespace

TEST_CASE("another decoder reads our PNG pixel for pixel") {
    std::mt19937 random(1);
    for (const Size size : {Size{1, 1}, Size{257, 3}, Size{300, 400}}) {
        Canvas canvas(size);
        canvas.add_ramp(colormap("viridis"), 256);
        std::vector<Rgb> expected;
        for (int i = 0; i < size.width * size.height; ++i) {
            canvas.row(0)[i] = static_cast<std::uint8_t>(random());
            expected.push_back(canvas.color(i % size.width, i / size.width));
        }
        const DecodedPng png(encode_png(canvas));
        CHECK(png.width == size.width);
        CHECK(png.colors == expected);
    }
}

TEST_CASE("every colour map gets steadily brighter") {
    for (const std::string& name : colormap_names()) {
        double previous = -1;
        for (const Rgb color : gradient(colormap(name), 40)) {
            const double luma = 0.2126 * red(color) + 0.7152 * green(color) + 0.0722 * blue(color);
            CHECK(luma > previous);
            previous = luma;
        }
    }
    CHECK_THROWS_AS(colormap("jet"), fftpipe::UsageError);
}

TEST_CASE("text is anti-aliased, aligned and cut to its room") {
    Canvas canvas({300, 40});
    const Pen pen{.ramp = canvas.add_ramp(colormap("gray"), 32)};
    SUBCASE("centred") {
        pen.write(canvas, "ÄH 20 µs", 150, 20, Align::middle);
        const Rect ink = inked_area(canvas, 1);
        CHECK(std::abs(ink.x + ink.width / 2 - 150) <= 1);
        CHECK(std::abs(ink.width - pen.width("ÄH 20 µs")) <= 2);
        CHECK(std::set(canvas.row(0), canvas.row(39)).size() > 20);
    }
    SUBCASE("too long") {
        pen.write(canvas, std::string(500, 'w'), 0, 20, Align::start, 100);
        CHECK(inked_area(canvas, 1).right() > 85);
        CHECK(inked_area(canvas, 1).right() <= 100);
    }
    CHECK(pen.width("caf\xe9") == pen.width("caf\uFFFD"));
}

TEST_CASE("a line plot keeps a peak that is far narrower than a pixel") {
    std::vector<double> x(100001), y(x.size(), 2000);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<double>(i) / 1e4;
    y[77777] = 6000;
    const Rect line =
        inked_area(draw_line_plot(plain_labels, {400, 200}, {Panel{Curve{x, y}}}), 256 - Figure::free_colors);
    CHECK(line.width == 400);
    CHECK(std::abs(line.height - 101) <= 2);
}

TEST_CASE("a terminal picture fits its window, and a title cannot control the terminal") {
    for (const int channels : {1, 3}) {
        const Size plot = terminal_plot_size({80, 24}, channels, false);
        LevelGrid grid({0, 0.5, 1}, channels, {plot.width, plot.height / channels});
        grid.add<float>(std::vector<float>(3 * channels, 0.1F), 1);
        const PlotAxis levels{"dBFS", Unit::other, -100, 0};
        HeatMap map{grid, plain_labels, levels, colormap("gray")};
        map.labels.title = "a\x1b]0;b\n" + std::string(200, 'c');
        const std::string text = draw_in_terminal(map, plot, false);
        CHECK(text.starts_with("a ]0;b ccc"));
        CHECK(text.find("Frequency (kHz)") != std::string::npos);

        int count = 0;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line); ++count) {
            for (std::size_t at = 0; (at = line.find('\x1b')) != std::string::npos;)
                line.erase(at, line.find('m', at) - at + 1);
            CHECK(fftpipe::printable_characters(line).size() < 80);
        }
        CHECK(count > 20);
        CHECK(count < 24);
    }
}
