#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include <spdlog/fmt/fmt.h>

#include "cli/pictures.hpp"

namespace fftpipe::test {
namespace {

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
        CHECK((shell.run(command + " < noise.f32").out == shell.run("cat noise.f32 | " + command).out));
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

TEST_CASE("a zoom puts a tone at its frequency and its level, and nothing else in view") {
    const Shell shell;
    std::mt19937 random(16);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 8; ++trial) {
        const bool complex = trial % 2 == 1;
        const double width = std::exp(between(std::log(4), std::log(60)));
        const double low = trial == 0 ? 0 : between(complex ? -7000 : 100, 7000);
        const double share = between(0.3, 0.7);
        // A louder tone lies outside the view, where a poor filter would fold it in.
        const double hertz[] = {low + share * width, low + width * between(5, 14)};
        std::vector<float> samples;
        for (int i = 0; i < 320000; ++i) {
            const double turn = 2 * std::numbers::pi * i / 16000;
            const std::complex<double> z =
                std::polar(0.1, hertz[0] * turn) + std::polar(0.8, hertz[1] * turn);
            samples.push_back(static_cast<float>(z.real()));
            if (complex) samples.push_back(static_cast<float>(z.imag()));
        }
        shell.write("x.raw", samples);
        const std::string command = fmt::format("{}--from {} --size 50x200 --fmin {} --fmax {}", gray_picture,
                                                complex ? "cf32" : "f32", low, low + width);
        INFO(command);
        const std::string bytes = shell.run(command + " x.raw").out;
        const DecodedPng png(bytes);
        const int row = loudest_row(png, 25);
        CHECK(std::abs(199.5 - row - share * 200) <= 3);
        CHECK(std::abs(level_at(png, 25, row) + 20) <= 1);
        for (int y = 0; y < 200; ++y) {
            if (std::abs(y - row) > 45) REQUIRE(level_at(png, 25, y) < -60);
        }
        if (trial < 2) CHECK((shell.run("cat x.raw | " + command).out == bytes));
    }
}

TEST_CASE("a crop has no clicks at its edges, and keeps a real one in its place") {
    const Shell shell;
    std::vector<float> samples = sine_at_16k(433.3, 0.5, 64000);
    samples[32000] += 0.5;
    shell.write("x.f32", samples);
    std::mt19937 random(17);
    const std::array<std::string, 5> others{"", "--pad reflect", "-n 512", "--resample 22050",
                                            "--average mean"};
    for (std::size_t trial = 0; trial < 10; ++trial) {
        const double start = std::uniform_real_distribution(0.2, 1.7)(random);
        const double duration = std::uniform_real_distribution(2.3, 3.7)(random) - start;
        const std::string command =
            fmt::format("{}--from f32 --size 200x100 --fmax 7000 --start {} --duration {} {}", gray_picture,
                        start, duration, others[trial % others.size()]);
        INFO(command);
        const std::string bytes = shell.run(command + " x.f32").out;
        const DecodedPng png(bytes);
        for (const int x : {0, 1, 198, 199}) CHECK(level_at(png, x, 20) < -100);
        CHECK(level_at(png, static_cast<int>((2 - start) / duration * 200), 20) > -62);
        CHECK((shell.run("cat x.f32 | " + command).out == bytes));
    }
    CHECK(mentions(shell.refused(gray_picture + "x.f32 --start 4.1", 1), "4 s long"));
    CHECK(shell.run(gray_picture + "x.f32 --start 1 --duration 3").err.empty());
}

TEST_CASE("a mean counts every frame, in a pipe as in its file") {
    const Shell shell;
    for (const std::size_t count : {300'000, 1'000'003}) {
        // The tone is on for a quarter of the time.
        std::vector<float> samples = sine_at_16k(2000, 1, count);
        for (std::size_t i = 0; i < count; ++i) samples[i] *= i / 1024 % 4 == 0 ? 1 : 0;
        shell.write("x.f32", samples);
        const std::string command = gray_picture + "--from f32 -n 128 --size 5x64 --average ";
        const std::string bytes = shell.run(command + "mean x.f32").out;
        const DecodedPng mean(bytes);
        const DecodedPng most(shell.run(command + "max x.f32").out);
        for (int x = 0; x < 4; ++x) {  // the last column holds only a few bursts
            CHECK(std::abs(level_at(mean, x, loudest_row(mean, x)) + 6) <= 1);
            CHECK(level_at(most, x, loudest_row(most, x)) >= -1);
        }
        CHECK((shell.run("cat x.f32 | " + command + "mean").out == bytes));
    }
}

TEST_CASE("both ends of the scale and a gain move the colours, and dbfs gives the same levels as numbers") {
    const Shell shell;
    shell.write("tone.f32", sine_at_16k(1000, 0.1));
    const DecodedPng png(shell.run(gray_picture + "tone.f32 --size 50x200 --gain 30 --range -205:50").out);
    CHECK(std::abs(level_at(png, 25, loudest_row(png, 25)) + 40) <= 1);
    for (const std::string options : {"", "--window flattop -n 512", "--fmin 900 --fmax 1100"}) {
        const auto levels = numbers_of<float>(
            shell.run("fftpipe spectrogram tone.f32 --rate 16000 --pad none --value dbfs --gain 3 " + options)
                .out);
        CHECK(std::abs(std::ranges::max(levels) + 17) < 0.02);
    }
    CHECK(mentions(shell.refused(gray_picture + "tone.f32 --range 0:-40", 2), "lower end"));
    CHECK(mentions(shell.refused("fftpipe spectrogram tone.f32 --value power --gain 3", 2), "--value"));
}

TEST_CASE("a table's times, names and units label its picture, as text") {
    const Shell shell;
    std::string table = "time (ms),\x1b[31mleft (V),right\xC2\x9B (V)\n";
    for (int i = 0; i < 1000; ++i) table += fmt::format("{},{},{}\n", i - 500, i % 7, i == 300 ? 1 : 0);
    shell.write("a\x1b]0;\xff.csv", table);
    const std::string screen =
        shell
            .run(
                "script -qec 'stty cols 120 rows 20; fftpipe spectrogram a*.csv --from text "
                "--start -400ms --duration 0.3' /dev/null")
            .out;
    for (const char* part : {" [31mleft (V)", "right  (V)", "a ]0;\uFFFD.csv", "1 kS/s", "−400", "dB re 1 V"})
        CHECK_MESSAGE(mentions(screen, part), part);
    const std::string refusal = shell.refused("fftpipe psd a*.csv --from text --start -1", 2);
    CHECK(mentions(refusal, "a ]0;\uFFFD.csv: its times begin at -0.5 s"));
    // The one sample that is not 0 lies at -200 ms.
    const auto bins =
        shell.run("fftpipe fft a*.csv --from text --channel 2 --start -0.2 --duration 2ms --to raw").out;
    CHECK(numbers_of<double>(bins) == std::vector<double>{1, 0, 1, 0});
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
