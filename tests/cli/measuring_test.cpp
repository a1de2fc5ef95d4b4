// psd over time, its bands and distortion, and the line plots.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "cli/shell.hpp"
#include "render/decoded_png.hpp"

namespace fftpipe::test {
namespace {

struct Sine {
    double hertz = 0;
    double amplitude = 1;
};

/// With white noise of this RMS.
std::vector<float> sum_of_sines(const std::vector<Sine>& sines, double rate, std::size_t count,
                                double noise = 0) {
    std::vector<float> samples = white_noise(count, count);
    for (std::size_t i = 0; i < count; ++i) {
        double sum = samples[i] * noise * std::sqrt(3.0);
        for (const Sine& sine : sines)
            sum += sine.amplitude *
                   std::sin(2 * std::numbers::pi * sine.hertz * static_cast<double>(i) / rate + 1);
        samples[i] = static_cast<float>(sum);
    }
    return samples;
}

double power_in_db(double power) {
    return 10 * std::log10(power);
}

TEST_CASE("each result of --every is that of --start and --duration, from a pipe too") {
    const Shell shell;
    std::mt19937 random(7);
    // Parts that span several chunks, of no whole number of samples, with a covering hop and with gaps.
    const std::pair<double, std::string> cases[] = {{0.33337, "-n 64 --channels 2"},
                                                    {0.70007, "--average max"},
                                                    {1.10003, ""},
                                                    {0.21111, "-n 50 --hop 170 --detrend"},
                                                    {9.00005, "-n 16 --hop 2"},
                                                    {1.5, "--bands octave --weight C --fmin 100"}};
    for (const auto& [seconds, options] : cases) {
        const double parts = 3.65 + 0.3 * std::uniform_real_distribution()(random);
        const std::size_t channels = mentions(options, "channels") ? 2 : 1;
        shell.write("a.f32",
                    white_noise(channels * static_cast<std::size_t>(parts * seconds * 1e4), random()));
        const std::string psd = fmt::format("fftpipe psd --from f32 --rate 1e4 --to raw {} ", options);
        INFO(psd);
        const std::string each =
            shell
                .run(fmt::format("for start in 0 {} {} {}; do {} a.f32 --start $start --duration {}; done",
                                 seconds, 2 * seconds, 3 * seconds, psd, seconds))
                .out;
        CHECK((shell.run(fmt::format("{} a.f32 --every {}", psd, seconds)).out == each));
        CHECK((shell.run(fmt::format("cat a.f32 | {} --every {}", psd, seconds)).out == each));
    }
}

TEST_CASE("--every has a time column and an axis, and leaves out a last part under a segment") {
    const Shell shell;
    shell.write("a.f32", white_noise(2 * 415));
    const std::string psd = "fftpipe psd a.f32 --channels 2 --rate 1000 -n 16 --every 100ms ";
    const std::string csv = shell.run(psd).out;
    CHECK(csv.starts_with("time_s,channel,frequency_hz,density"));
    CHECK(mentions(csv, "\n0.3,2,500,"));
    CHECK(rows_under_header(csv).size() == 4 * 2 * 9);
    CHECK(rows_under_header(shell.run(psd + "--start 0.25").out).back().at(0) == 0.35);
    shell.run(psd + "-o a.npy && fftpipe batch psd a.f32 --channels 2 --rate 1000 -n 16 --every 0.1 -o out");
    CHECK(NpyFile::parse(shell.read("a.npy")).shape == Shape{2, 4, 9});
    CHECK((shell.read("out/a.npy") == shell.read("a.npy")));
    // The parts are a signal of 10 samples a second.
    CHECK(rows_under_header(shell.run(psd + "--mono --fmax 1 -p | fftpipe fft --axis 0 --real --to csv").out)
              .back()
              .at(0) == 5);
    CHECK(mentions(shell.refused(psd + "-o a.png", 2), "spectrogram"));
    CHECK(mentions(shell.refused("fftpipe psd a.f32 --every 1", 2), "--rate"));
}

TEST_CASE("--every answers a part while the next has not begun") {
    const Shell shell;
    shell.write("a.f32", sum_of_sines({{1000}}, 8000, 8000));
    for (const std::string options : {"", "--peaks 1", "--bands third", "--distortion"}) {
        // The input stays open until the first row has been read.
        const std::string line =
            "rm -f go; mkfifo go; (cat a.f32; cat go) | timeout 60 fftpipe psd --from f32 --rate 8000 "
            "--every 1 " +
            options + " | (read -r heading; read -r row; echo $row; : > go; cat > /dev/null)";
        CHECK(shell.run(line).out.starts_with("0,"));
    }
}

TEST_CASE("--average max holds each bin's and each band's highest power") {
    const Shell shell;
    std::vector<float> burst = sum_of_sines({{1000, 0.5}}, 8000, 40000);
    std::fill_n(burst.begin(), 36000, 0);
    shell.write("a.f32", burst);
    for (const std::string options : {"-n 256 --scaling spectrum", "--bands octave --fmin 250"}) {
        const std::string line = "fftpipe psd a.f32 --rate 8000 --value power --to raw " + options;
        CHECK(std::ranges::max(numbers_of<float>(shell.run(line + " --average max").out)) ==
              doctest::Approx(0.125).epsilon(0.002));
        CHECK(std::ranges::max(numbers_of<float>(shell.run(line).out)) < 0.02);
    }
}

TEST_CASE("bands hold a tone's weighted power, and all of them together that of all tones") {
    const Shell shell;
    std::mt19937 random(3);
    for (const double rate : {8000, 44100}) {
        std::vector<Sine> sines(4);
        for (std::size_t i = 0; i < sines.size(); ++i)
            sines[i] = {
                30 * std::pow(3, static_cast<double>(i) + std::uniform_real_distribution(0.0, 0.7)(random)),
                0.2};
        shell.write("a.f32", sum_of_sines(sines, rate, 70000));
        for (const std::string bands : {"octave", "third"}) {
            double total = 0;
            for (const auto& row : rows_under_header(
                     shell.run(fmt::format("fftpipe psd a.f32 --rate {} --bands {}", rate, bands)).out))
                total += std::pow(10, row.at(1) / 10);
            CHECK(total == doctest::Approx(0.08).epsilon(1e-4));
        }
    }
    shell.write("a.f32", sum_of_sines({{100, 0.1}}, 8000, 16000));
    const std::string csv =
        shell.run("fftpipe psd a.f32 --rate 8000 --bands third --fmin 100 --fmax 100 --weight A --gain 120")
            .out;
    CHECK(csv.starts_with("frequency_hz,level_db\n100,"));
    CHECK(std::abs(rows_under_header(csv).at(0).at(1) - (96.99 - 19.1)) < 0.1);
}

TEST_CASE("bands that the record cannot resolve are never listed") {
    const Shell shell;
    shell.write("a.f32", white_noise(800));
    const std::string psd = "fftpipe psd a.f32 --bands third ";
    const Outcome outcome = shell.run(psd + "--rate 8000");
    CHECK(rows_under_header(outcome.out).at(0).at(0) == doctest::Approx(199.526));
    CHECK(mentions(outcome.err, "below 199.53 Hz are left out"));
    CHECK(mentions(shell.refused(psd + "--rate 8000 --fmin 100", 1), "longer record"));
    CHECK(mentions(shell.refused(psd + "--rate 8000 -n 16", 1), "larger -n"));
    CHECK(mentions(shell.refused(psd + "--rate 8000 --fmin 5k", 2), "Nyquist"));
    CHECK(mentions(shell.refused(psd, 2), "--rate"));
    CHECK(mentions(shell.refused("fftpipe psd a.f32 --weight A", 2), "--rate"));
    CHECK(mentions(shell.refused(psd + "--rate 8000 --from cf32", 2), "real signal"));
}

TEST_CASE("--weight ranks the tones anew, and --gain moves every level") {
    const Shell shell;
    shell.write("a.f32", sum_of_sines({{100, 0.5}, {1000, 0.1}}, 8000, 8000));
    const auto tones =
        rows_under_header(shell.run("fftpipe psd a.f32 --rate 8000 --peaks 1 --weight a --gain 20").out);
    CHECK(tones == std::vector<std::vector<double>>{{1000, 1, 0}});
    for (const std::string command : {"psd --floor 1e-6", "fft --value db --floor 1e-2"}) {
        const std::string line = fmt::format("fftpipe {} a.f32 --rate 8000 --to raw", command);
        std::vector<float> raised = numbers_of<float>(shell.run(line).out);
        for (float& level : raised) level += 94;
        CHECK(relative_error(numbers_of<float>(shell.run(line + " --gain 94").out), raised) < 1e-6);
    }
    CHECK(mentions(shell.refused("fftpipe fft a.f32 --gain 3", 2), "--value db"));
}

TEST_CASE("--distortion measures tones between bins down to 130 dB") {
    const Shell shell;
    std::mt19937 random(11);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (const double snr : {50, 80, 100, 120, 130}) {
        const double hertz = between(30, 4000), amplitude = between(0.3, 0.9);
        const double second = std::pow(10, (between(-10, 20) - snr) / 10), fifth = second * between(0.1, 0.8);
        const double noise = std::pow(10, -snr / 10);
        shell.write("a.f32", sum_of_sines({{0, 0.05},
                                           {hertz, amplitude},
                                           {2 * hertz, amplitude * std::sqrt(second)},
                                           {5 * hertz, amplitude * std::sqrt(fifth)}},
                                          48000, static_cast<std::size_t>(between(40000, 120000)),
                                          amplitude * std::sqrt(noise / 2)));
        const Outcome outcome = shell.run("fftpipe psd a.f32 --rate 48000 --distortion");
        INFO(outcome.out, outcome.err);
        CHECK(outcome.out.starts_with("frequency_hz,amplitude,thd_db,snr_db,sinad_db,sfdr_db\n"));
        CHECK(outcome.err.empty());
        const std::vector<double> row = rows_under_header(outcome.out).at(0);
        CHECK(std::abs(row.at(0) - hertz) < 0.002);
        CHECK(std::abs(row.at(1) / amplitude - 1) < 1e-4);
        CHECK(std::abs(row.at(2) - power_in_db(second + fifth)) < 0.5);
        CHECK(std::abs(row.at(3) - snr) < 0.3);
        CHECK(std::abs(row.at(4) + power_in_db(second + fifth + noise)) < 0.3);
        CHECK(std::abs(row.at(5) + power_in_db(second)) < 0.5);
    }
}

TEST_CASE("--distortion keeps to its band, and refuses what is no tone") {
    const Shell shell;
    const std::string psd = "fftpipe psd a.f32 --rate 48000 --distortion ";
    shell.write("a.f32", sum_of_sines({{5000}, {15000, 0.01}, {7100, 0.001}}, 48000, 30000));
    const Outcome narrow = shell.run(psd + "--fmax 9k");
    CHECK(mentions(narrow.out, ",1,,60.00,60.00,60.00"));
    CHECK(mentions(narrow.err, "no THD"));
    shell.write("a.f32", sum_of_sines({{8}, {24, 0.1}}, 48000, 30000));
    CHECK(mentions(shell.refused(psd, 1), "14 cycles"));
    for (const double noise : {0.0, 0.1}) {
        shell.write("a.f32", sum_of_sines({}, 48000, 30000, noise));
        CHECK(mentions(shell.refused(psd, 1), "no tone"));
        CHECK(mentions(shell.refused(psd + "--every 0.2", 1), "no channel or part"));
    }
}

TEST_CASE("fft --window weights each row, along either axis and before padding") {
    const Shell shell;
    const std::vector<float> samples = white_noise(12 * 3);
    std::vector<float> weighted = samples;
    for (std::size_t i = 0; i < samples.size(); ++i)
        weighted[i] *=
            static_cast<float>(std::pow(std::sin(std::numbers::pi * static_cast<double>(i % 12) / 12), 2));
    shell.write("rows.npy", NpyFile{.shape = {3, 12}, .numbers = samples}.bytes());
    shell.write("weighted.npy", NpyFile{.shape = {3, 12}, .numbers = weighted}.bytes());
    shell.write("columns.npy", NpyFile{.shape = {12, 3}, .fortran_order = true, .numbers = samples}.bytes());
    shell.write("rows.f32", samples);
    const auto spectra = [&](const std::string& options) {
        return NpyFile::parse(shell.run("fftpipe fft --length 16 --to npy " + options).out).numbers;
    };
    for (const std::string input : {"rows.npy", "columns.npy --axis 0", "rows.f32 -n 12"})
        CHECK(relative_error(spectra(input + " --window hann"), spectra("weighted.npy")) < 1e-6);
    CHECK(mentions(shell.refused("fftpipe fft rows.npy --axis all --window hann", 2), "one --axis"));
}

TEST_CASE("plots put a tone, and its mark, at its frequency") {
    const Shell shell;
    shell.write("a.f32", sum_of_sines({{1000}}, 8000, 8000, 0.001));
    const auto top_column = [&](const std::string& command) {
        const DecodedPng png(
            shell.run(fmt::format("fftpipe {} a.f32 --rate 8000 --size 400x200 --to png", command)).out);
        const auto is_line = [](std::uint32_t color) { return (color >> 16) > (color & 255) + 60; };
        // The plot area is followed by a margin of 36.
        return (std::ranges::find_if(png.colors, is_line) - png.colors.begin()) % png.width -
               (png.width - 436);
    };
    for (const std::string command :
         {"fft", "fft --value magnitude --window hann", "psd --peaks 1", "psd --distortion"})
        CHECK(std::abs(top_column(command) - 100) <= 1);
    CHECK(mentions(shell.run("fftpipe psd a.f32 --rate 8000 --peaks 1 --plot").out, "▼ 1 kHz, 0.0 dB"));
    CHECK(mentions(shell.refused("fftpipe fft a.f32 -n 64 -o a.png", 2), "psd"));
    CHECK(mentions(shell.refused("fftpipe psd a.f32 --plot -o a.png", 2), "terminal"));
}

TEST_CASE("a unit and a title stay text") {
    const Shell shell;
    shell.write("a.f32", white_noise(8000));
    const std::string psd = "fftpipe psd a.f32 --rate 8000 --bands octave ";
    CHECK(shell.run(psd + "--unit 'dB SPL'").out.starts_with("frequency_hz,level_dB_SPL\n"));
    CHECK(shell.run(psd + "--unit $'=a,\"b\\n\\e{}'").out.starts_with("frequency_hz,level_=a__b__{}\n"));
    const std::string plot = shell.run(psd + "--plot --unit $'\\e[2J{}' --title $'\\e]0;x\\a\\xc2\\x9b'").out;
    CHECK(mentions(plot, "[2J{}"));
    for (const std::string control : {"\x1b", "\a", "\xc2\x9b"}) CHECK(!mentions(plot, control));
}

}  // namespace
}  // namespace fftpipe::test
