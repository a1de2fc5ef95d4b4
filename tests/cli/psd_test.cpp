#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "cli/shell.hpp"
#include "render/decoded_png.hpp"

namespace fftpipe::test {
namespace {

/// Welch's density at a rate of 1000, from the definition, with segments of 64 under a Hann window.
std::vector<float> welch_density(const std::vector<float>& samples) {
    constexpr int length = 64;
    constexpr double window_energy = length * 3.0 / 8;
    const std::size_t segments = (samples.size() - length) / (length / 2) + 1;
    std::vector<float> density;
    for (int bin = 0; bin <= length / 2; ++bin) {
        double power = 0;
        for (std::size_t segment = 0; segment < segments; ++segment) {
            std::complex<double> sum;
            for (int j = 0; j < length; ++j) {
                const double angle = std::numbers::pi * j / length;
                const double sample = samples[segment * length / 2 + j];
                sum += sample * std::polar(std::pow(std::sin(angle), 2), 2 * angle * bin);
            }
            power += std::norm(sum) / static_cast<double>(segments);
        }
        density.push_back(power * (bin % (length / 2) == 0 ? 1 : 2) / (1000 * window_energy));
    }
    return density;
}

TEST_CASE("psd is Welch's average, from a file and from a pipe") {
    const Shell shell;
    const std::string command = "fftpipe psd --from f32 --rate 1000 -n 64 --value power --to npy";
    for (const std::size_t count : {64, 1090, 5001}) {
        const std::vector<float> samples = white_noise(count, count);
        shell.write("noise.f32", samples);
        const std::string bytes = shell.run(command + " noise.f32").out;
        CHECK(NpyFile::parse(bytes).shape == Shape{33});
        CHECK(relative_error(NpyFile::parse(bytes).numbers, welch_density(samples)) < 1e-6);
        CHECK((shell.run("cat noise.f32 | " + command).out == bytes));
    }
}

TEST_CASE("psd loses no precision over half a million segments") {
    // The bytes of "y\n" are the constant s16 sample 0x0a79.
    const std::string csv =
        Shell()
            .run("head -c 32000000 < <(yes) | fftpipe psd --from s16 -n 64 --scaling spectrum --value power")
            .out;
    CHECK(csv.starts_with("frequency_cycles_per_sample,power_fs2\n"));
    CHECK(std::abs(rows_under_header(csv)[0][1] / std::pow(0x0a79 / 32768.0, 2) - 1) < 1e-6);
}

TEST_CASE("the psd of silence is the smallest normal number, for each channel and in rising frequency") {
    const std::string csv =
        Shell().run("head -c 4096 /dev/zero | fftpipe psd --from cf32 --channels 2 --rate 64 -n 64").out;
    CHECK(csv.starts_with("channel,frequency_hz,density_db_re_fs2_per_hz\n"));
    const auto rows = rows_under_header(csv);
    REQUIRE(rows.size() == 128);
    CHECK(rows.front() == std::vector<double>{1, -32, rows.back()[2]});
    CHECK(rows.back()[1] == 31);
    CHECK(rows.back()[2] == doctest::Approx(-379.298));
}

TEST_CASE("--peaks measures a scope's tones on an offset, and lists nothing else") {
    const Shell shell;
    std::string scope = "Time,CH1\n";
    for (int i = 0; i < 10000; ++i) {
        const double turn = 2 * std::numbers::pi * i / 1e5;
        scope += fmt::format("{},{}\n", i / 1e5,
                             2.5 + 1.5 * std::sin(1234.5 * turn) + 0.02 * std::sin(7777 * turn));
    }
    shell.write("scope.csv", scope);
    for (const std::string window : {"hann", "blackmanharris", "flattop"}) {
        const Outcome outcome = shell.run("fftpipe psd scope.csv --peaks 5 --window " + window);
        CHECK(outcome.out.starts_with("frequency_hz,amplitude,"));
        CHECK(mentions(outcome.err, "2 of 5 tones"));
        const auto tones = rows_under_header(outcome.out);
        REQUIRE(tones.size() == 2);
        CHECK(std::abs(tones[0][0] - 1234.5) < 0.05);
        CHECK(std::abs(tones[0][1] / 1.5 - 1) < 0.001);
        CHECK(std::abs(tones[1][0] - 7777) < 0.5);
        CHECK(std::abs(tones[1][1] / 0.02 - 1) < 0.01);
    }
}

TEST_CASE("--peaks uses the resolution of the whole record, from a pipe too") {
    const Shell shell;
    std::vector<float> volts(100'000);
    for (std::size_t i = 0; i < volts.size(); ++i) volts[i] = std::sin(2 * std::numbers::pi * 50e-6 * i + 1);
    shell.write("a.f32", volts);
    const std::string table = shell.run("fftpipe psd a.f32 --rate 1e6 --peaks 1").out;
    CHECK(rows_under_header(table).at(0).at(0) == doctest::Approx(50).epsilon(1e-3));
    CHECK(rows_under_header(table).at(0).at(1) == doctest::Approx(1).epsilon(1e-3));
    CHECK(shell.run("cat a.f32 | fftpipe psd --from f32 --rate 1e6 --peaks 1").out == table);
    const Outcome coarse = shell.run("fftpipe psd a.f32 --rate 1e6 --peaks 1 -n 4096");
    CHECK(rows_under_header(coarse.out).empty());
    CHECK(mentions(coarse.err, "larger -n"));
}

TEST_CASE("psd's own segments span the record, and those of -n are SciPy's") {
    const Shell shell;
    std::vector<float> burst = white_noise(6000);
    std::fill_n(burst.begin(), 4200, 0);
    shell.write("a.f32", burst);
    const auto power = [&](const std::string& line) {
        return std::ranges::max(numbers_of<float>(shell.run(line + " --value power --to raw").out));
    };
    CHECK(power("fftpipe psd a.f32") > 0.1);
    CHECK(power("cat a.f32 | fftpipe psd --from f32") == power("fftpipe psd a.f32 --hop 1904"));
    CHECK(power("fftpipe psd a.f32 -n 4096") == 0);
}

TEST_CASE("frames have the rate over their hop, and bins have none") {
    const Shell shell;
    std::vector<float> tremolo(40'000);
    for (std::size_t i = 0; i < tremolo.size(); ++i) {
        const double turn = 2 * std::numbers::pi * i / 8000;
        tremolo[i] = std::sin(1000 * turn) * (2 + std::sin(5 * turn));
    }
    shell.write("a.f32", tremolo);
    const std::string levels =
        "fftpipe spectrogram a.f32 --rate 8000 -n 64 --hop 50 --pad none --value magnitude ";
    const std::string band = levels + "--fmin 999 --fmax 1001 -p | ";
    CHECK(rows_under_header(shell.run(band + "fftpipe psd --peaks 1").out).at(0).at(0) == doctest::Approx(5));
    CHECK(rows_under_header(shell.run(band + "fftpipe fft --real --length 64 --to csv").out).back().at(0) ==
          80);
    CHECK(mentions(shell.run(levels + "-p | fftpipe psd --axis 0 -n 16").out, "frequency_cycles_per_sample"));
}

TEST_CASE("psd shortens its segment to a short input, and draws a plot") {
    const Shell shell;
    shell.write("short.f32", white_noise(64));
    CHECK(rows_under_header(shell.run("cat short.f32 | fftpipe psd --from f32 -n 400").out).size() == 33);
    const DecodedPng png(shell.run("fftpipe psd short.f32 -n 64 --size 300x200 --scale log --to png").out);
    CHECK(png.width > 300);
    CHECK(std::count(png.colors.begin(), png.colors.end(), 0xfbb43a) > 100);
    CHECK(mentions(shell.refused("fftpipe psd short.f32 --peaks 1 -o x.npy", 2), "CSV"));
    CHECK(mentions(shell.refused("fftpipe psd short.f32 --title x", 2), "plot"));
}

TEST_CASE("psd keeps the bins and the tones from --fmin to --fmax") {
    const Shell shell;
    std::vector<float> tones(640);
    for (std::size_t i = 0; i < tones.size(); ++i) {
        const double turn = 2 * std::numbers::pi * static_cast<double>(i) / 64;
        tones[i] = static_cast<float>(std::sin(8 * turn) + 0.1 * std::sin(20 * turn));
    }
    shell.write("a.f32", tones);
    const std::string psd = "fftpipe psd a.f32 --rate 64 -n 64";
    const auto all = rows_under_header(shell.run(psd).out);
    CHECK(rows_under_header(shell.run(psd + " --fmin 19 --fmax 20").out) == std::vector{all[19], all[20]});
    CHECK(rows_under_header(shell.run(psd + " --fmin 15 --peaks 1").out).at(0).at(0) == doctest::Approx(20));
    CHECK(mentions(shell.refused(psd + " --fmin 40", 2), "no bin"));
}

}  // namespace
}  // namespace fftpipe::test
