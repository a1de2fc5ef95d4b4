#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cli/shell.hpp"
#include "render/decoded_png.hpp"

namespace fftpipe::test {
namespace {

/// In gray over 255 dB, a pixel's brightness is its level plus 255.
const std::string gray_picture =
    "fftpipe spectrogram --rate 16000 --to png --bare --colormap gray --range 255 ";

int level_at(const DecodedPng& png, int x, int y) {
    return static_cast<int>(png.color(x, y) & 0xff) - 255;
}

int loudest_row(const DecodedPng& png, int x) {
    int row = 0;
    for (int y = 0; y < png.height; ++y) row = level_at(png, x, y) > level_at(png, x, row) ? y : row;
    return row;
}

std::vector<float> sine_at_16k(double hertz, double amplitude, std::size_t count = 16000) {
    std::vector<float> samples(count);
    for (std::size_t i = 0; i < count; ++i)
        samples[i] = amplitude * std::sin(2 * std::numbers::pi * hertz * i / 16000);
    return samples;
}

TEST_CASE("a sine shows at its frequency and its level in dBFS, on every scale") {
    const Shell shell;
    shell.write("tone.f32", sine_at_16k(1010, 0.1));
    const std::pair<std::string, double> positions[] = {
        {"", 1010 / 8000.0},
        {"--fmin 500 --fmax 2500 -n 2048", 510 / 2000.0},
        {"--win-length 3000", 1010 / 8000.0},
        {"--scale log --fmin 80", std::log(1010 / 80.0) / std::log(100)},
        {"--scale mel", std::log1p(1010 / 700.0) / std::log1p(8000 / 700.0)}};
    for (const auto& each : positions) {
        INFO(each.first);
        const DecodedPng png(shell.run(gray_picture + "tone.f32 --size 100x200 " + each.first).out);
        REQUIRE(png.width == 100);
        REQUIRE(png.height == 200);
        const int row = loudest_row(png, 50);
        CHECK(std::abs(199.5 - row - each.second * 200) <= 2);
        CHECK(std::abs(level_at(png, 50, row) + 20) <= 1);
    }
}

TEST_CASE("a click shows wherever it lies, and the silence around it is black") {
    const Shell shell;
    constexpr std::size_t count = 3000 * 1024 - 1;
    for (const std::size_t place : {std::size_t{0}, std::size_t{1000 * 1024 + 512}, count - 1}) {
        std::vector<std::int16_t> samples(count);
        samples[place] = 32767;
        shell.write("click.s16", samples);
        const DecodedPng png(shell.run(gray_picture + "click.s16 --size 100x50").out);
        const auto column = static_cast<int>(place * 100 / count);
        CHECK(level_at(png, column, 25) >= -61);  // 2 / 1024 is -54 dB, and half of that between two frames
        CHECK(level_at(png, (column + 50) % 100, 25) == -255);
    }
}

TEST_CASE("a pipe gives the same picture as its file") {
    const Shell shell;
    for (const std::size_t count : {2, 5000, 4'400'000}) {
        shell.write("noise.f32", white_noise(count));
        const std::string command =
            "fftpipe spectrogram --from f32 --channels 2 --rate 8000 --size 300x200 --to png";
        CHECK((shell.run(command + " noise.f32").out == shell.run("cat noise.f32 | " + command).out));
    }
}

TEST_CASE("each channel has a panel, and complex input has both sides") {
    const Shell shell;
    std::vector<float> pairs;
    for (int i = 0; i < 8000; ++i) pairs.insert(pairs.end(), {std::cos(i * 0.5F), -std::sin(i * 0.5F)});
    shell.write("pairs.raw", pairs);
    const double height = 0.5 / std::numbers::pi;

    const DecodedPng stereo(shell.run(gray_picture + "pairs.raw --from f32 --channels 2 --size 50x200").out);
    for (const int bottom : {100, 200})
        CHECK(level_at(stereo, 25, bottom - 1 - static_cast<int>(height * 100)) >= -1);

    const DecodedPng complex(shell.run(gray_picture + "pairs.raw --from cf32 --size 50x200").out);
    CHECK(std::abs(loudest_row(complex, 25) - (100 + height * 100)) <= 1.5);
    CHECK(level_at(complex, 25, loudest_row(complex, 25)) >= -1);
}

TEST_CASE("an array is ranged from its peak, and stays black if it has none") {
    const Shell shell;
    for (const double amplitude : {1e-6, 5e4, 0.0}) {
        shell.write("array.npy", NpyFile{.shape = {16000}, .numbers = sine_at_16k(1000, amplitude)}.bytes());
        const DecodedPng png(shell.run(gray_picture + "array.npy --size 50x50").out);
        CHECK(std::abs(level_at(png, 25, loudest_row(png, 25)) - (amplitude > 0 ? 0 : -255)) <= 1);
    }
}

TEST_CASE("a terminal gets a picture that fits it") {
    const Shell shell;
    shell.write("tone.f32", sine_at_16k(1000, 1));
    const std::string screen =
        shell.run("script -qec 'stty cols 60 rows 20; fftpipe spectrogram tone.f32 --rate 16000' /dev/null")
            .out;
    CHECK(mentions(screen, "▀"));
    CHECK(mentions(screen, "Frequency (kHz)"));
    CHECK(mentions(screen, "dBFS"));
    CHECK(std::count(screen.begin(), screen.end(), '\n') == 18);
}

TEST_CASE("options that a picture cannot obey are refused, and leave no file") {
    const Shell shell;
    shell.write("tone.f32", sine_at_16k(1000, 1));
    const std::pair<std::string, std::string> cases[] = {{"--size 100", "1600x512"},
                                                         {"--size 30000x30000", "4096x4096"},
                                                         {"--mfcc 13", "--mfcc"},
                                                         {"--top-db 80", "--range"},
                                                         {"--scale mel", "--rate"},
                                                         {"--rate 8000 --fmin 5000", "4000 Hz"},
                                                         {"--scale log --fmin 0", "--fmin"},
                                                         {"--channels 100", "--mono"},
                                                         {"--to npy --bare", "for pictures"},
                                                         {"--title $'\\xff'", "UTF-8"}};
    for (const auto& [options, cure] : cases) {
        CHECK(mentions(shell.refused("fftpipe spectrogram tone.f32 -o out.png " + options, 2), cure));
    }
    CHECK(shell.files() == std::vector<std::string>{"tone.f32"});
}

}  // namespace
}  // namespace fftpipe::test
