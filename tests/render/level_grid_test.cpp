#include "render/level_grid.hpp"

#include <random>

#include <doctest/doctest.h>

#include "render/heat_map.hpp"
#include "render/png.hpp"

using namespace fftpipe::render;

namespace {

constexpr Size panel_size{40, 16};

std::vector<double> even_positions(int bins) {
    std::vector<double> positions(bins);
    for (int bin = 0; bin < bins; ++bin) positions[bin] = static_cast<double>(bin) / (bins - 1);
    return positions;
}

/// A pixel's palette entry is its level in decibels, plus 100.
Canvas painted(const LevelGrid& grid, std::uint64_t frames, int channel = 0) {
    Canvas canvas(panel_size);
    const Shading shading{canvas.add_ramp(colormap("gray"), 101), -100, 0};
    grid.paint(canvas, {0, 0, panel_size.width, panel_size.height}, channel, shading, 0,
               static_cast<double>(frames - 1));
    return canvas;
}

}  // namespace

TEST_CASE("a level is within 0.04 dB of its power, far beyond the range of f32") {
    for (int step = -20000; step <= 20000; ++step) {
        const double decibels = step * 0.0371;
        REQUIRE(std::abs(decibels_of(level_of_decibels(decibels)) - decibels) < 0.04);
    }
    CHECK((level_of(0.0) == 0 && level_of(0.0F) == 0));
    for (const float power : {2e-38F, 3e-9F, 1.0F, 1.99F, 3e38F})
        CHECK(level_of(power) == level_of(double{power}));
}

TEST_CASE("one loud value among many shows at its place and its full level") {
    std::mt19937 random(2);
    for (int trial = 0; trial < 20; ++trial) {
        const int frames = 400 + static_cast<int>(random() % 3000), bins = 257;
        const int loud_frame = static_cast<int>(random() % frames),
                  loud_bin = static_cast<int>(random() % bins);
        LevelGrid grid(even_positions(bins), 2, panel_size);
        for (int frame = 0; frame < frames; ++frame) {
            std::vector<float> powers(2 * bins);
            if (frame == loud_frame) powers[bins + loud_bin] = 0.01F;
            grid.add<float>(powers, 1);
        }
        const Canvas silent = painted(grid, frames, 0), loud = painted(grid, frames, 1);
        const std::uint8_t* row = loud.row(panel_size.height - 1 - std::min(loud_bin / 16, 15));
        const std::uint8_t* brightest = std::max_element(row, row + panel_size.width);
        CHECK(*brightest == 80);
        CHECK(std::abs(brightest - row - loud_frame * panel_size.width / frames) <= 1);
        CHECK(*std::max_element(silent.row(0), silent.row(0) + panel_size.width * panel_size.height) == 0);
        if (loud_bin >= 16) CHECK(decibels_of(grid.peak()) == doctest::Approx(-20).epsilon(0.002));
    }
}

TEST_CASE("knowing the length and pooling ahead change no pixel") {
    std::mt19937 random(3);
    for (const int frames : {80, 81, 160, 161, 1000, 2561}) {
        constexpr int bins = 9;
        LevelGrid one_by_one(even_positions(bins), 1, panel_size);
        LevelGrid pooled(even_positions(bins), 1, panel_size, frames);
        const auto pool = static_cast<int>(LevelGrid::frames_per_column(frames, panel_size.width));
        for (int first = 0; first < frames; first += pool) {
            std::vector<double> greatest(bins), powers(bins);
            const int count = std::min(pool, frames - first);
            for (int frame = 0; frame < count; ++frame) {
                for (int bin = 0; bin < bins; ++bin) {
                    powers[bin] = std::pow(10, -static_cast<double>(random() % 100) / 10);
                    greatest[bin] = std::max(greatest[bin], powers[bin]);
                }
                one_by_one.add<double>(powers, 1);
            }
            pooled.add<double>(greatest, count);
        }
        CHECK(encode_png(painted(one_by_one, frames)) == encode_png(painted(pooled, frames)));
    }
}

TEST_CASE("few frames and bins are blended in decibels") {
    LevelGrid grid(even_positions(2), 1, panel_size);
    grid.add<double>(std::vector{1e-10, 1e-7}, 1);
    grid.add<double>(std::vector{1e-3, 1.0}, 1);
    const Canvas canvas = painted(grid, 2);
    for (int y = 0; y < panel_size.height; ++y) {
        for (int x = 0; x < panel_size.width; ++x) {
            CHECK(std::abs(canvas.row(y)[x] - (70.0 * x / 39 + 30.0 * (15 - y) / 15)) < 1.5);
        }
    }
}

TEST_CASE("the scale fits the levels, unless a range fixes it, and leaves silence dark") {
    using Ends = std::pair<double, double>;
    const auto ends = [](double peak, double background, bool full_scale, std::optional<double> range = {}) {
        LevelGrid grid(even_positions(16), 1, panel_size);
        std::vector<double> powers(16, std::pow(10, background / 10));
        powers[3] = std::pow(10, peak / 10);
        for (int frame = 0; frame < 80; ++frame) grid.add<double>(powers, 1);
        const PlotAxis axis = level_axis(grid, full_scale, range);
        return Ends{axis.low, axis.high};
    };
    CHECK(ends(-12, -93, true) == Ends{-95, -10});
    CHECK(ends(0, -40, true) == Ends{-60, 0});
    CHECK(ends(-115, -119, true) == Ends{-120, -30});
    CHECK(ends(-12, -93, true, 60) == Ends{-60, 0});
    CHECK(ends(-400, -482, false) == Ends{-485, -400});
    CHECK(ends(42.5, 0, false, 60) == Ends{-17, 43});
}
