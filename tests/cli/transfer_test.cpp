#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <numbers>
#include <random>

#include "cli/signals.hpp"

namespace fftpipe::test {
namespace {

constexpr long double radians_per_turn = 2 * std::numbers::pi_v<long double>;

/// The response and the coherence at one frequency, from Hann segments.
std::pair<Exact, long double> welch_ratio(const ExactSignal& x, const ExactSignal& y, std::size_t length,
                                          std::size_t hop, long double cycles) {
    Exact cross;
    long double x_power = 0, y_power = 0;
    for (std::size_t start = 0; start + length <= y.size(); start += hop) {
        Exact x_bin, y_bin;
        for (std::size_t i = 0; i < length; ++i) {
            const Exact weight =
                std::polar(1 - std::cos(radians_per_turn * i / length), -radians_per_turn * cycles * i);
            if (start + i < x.size()) x_bin += weight * x[start + i];
            y_bin += weight * y[start + i];
        }
        cross += std::conj(x_bin) * y_bin;
        x_power += std::norm(x_bin);
        y_power += std::norm(y_bin);
    }
    return {cross / x_power, std::norm(cross) / x_power / y_power};
}

TEST_CASE("transfer is the ratio of direct sums, for any segments, types, channels and lengths") {
    const Shell shell;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        std::mt19937_64 random(seed);
        const bool f64 = random() % 2 == 0;
        const std::size_t length = 20 + random() % 40, hop = 10 + random() % 30;
        const NoiseArray x(1 + seed % 2, 300 + random() % 100, seed % 3 == 1, seed);
        const NoiseArray y(1 + seed / 2 % 2, 300 + random() % 100, seed >= 5, seed + 50);
        shell.write("x.npy", x.file.bytes());
        shell.write("y.npy", y.file.bytes());
        const std::string line =
            fmt::format("fftpipe transfer y.npy --with x.npy -n {} --hop {} --precision {}", length, hop,
                        f64 ? "f64" : "f32");
        INFO(line, ", seed ", seed);
        const auto rows = rows_under_header(shell.run(line).out);
        const std::size_t pairs = std::max(x.rows.size(), y.rows.size());
        const std::size_t bins = seed % 3 == 1 || seed >= 5 ? length : length / 2 + 1;
        REQUIRE(rows.size() == pairs * bins);
        ErrorSum response_error, coherence_error;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const double* const cells = &rows[i][pairs > 1 ? 1 : 0];
            const auto [response, coherence] =
                welch_ratio(x.row(i / bins), y.row(i / bins), length, hop, cells[0]);
            response_error.add(
                std::polar(std::pow(10.0L, cells[1] / 20.0L), cells[2] * radians_per_turn / 360), response);
            coherence_error.add(cells[3], coherence);
        }
        CHECK(std::max(response_error.relative(), coherence_error.relative()) < (f64 ? 1e-12 : 5e-6));
    }
}

TEST_CASE("channel 1 is the stimulus of the others, and ifft of their response is the impulse response") {
    const std::vector<float> sound = white_noise(20000);
    std::vector<float> channels;
    for (std::size_t i = 3; i < sound.size(); ++i)
        channels.insert(channels.end(), {sound[i], sound[i - 3] / 2, -sound[i]});
    const Shell shell;
    shell.write("x.f32", channels);
    const std::string transfer = "fftpipe transfer x.f32 --channels 3 --rate 256 -n 256 ";
    const std::string table = shell.run(transfer + "--fmin 16 --fmax 16").out;
    CHECK(table.starts_with("channel,frequency_hz,gain_db,phase_deg,coherence\n2,16,"));
    const auto rows = rows_under_header(table);
    REQUIRE(rows.size() == 2);
    CHECK(std::abs(rows[0][2] + 6.02) < 0.1);
    CHECK(std::abs(rows[0][3] + 67.5) < 1);
    CHECK((rows[1][0] == 3 && std::abs(std::abs(rows[1][3]) - 180) < 1e-3 && rows[1][4] > 0.9999));

    const NpyFile impulses = NpyFile::parse(shell.run(transfer + "-p | fftpipe ifft --to npy").out);
    REQUIRE(impulses.shape == Shape{2, 256});
    CHECK(std::abs(impulses.numbers[impulses.fortran_order ? 6 : 3] - 0.5) < 0.01);
    CHECK(NpyFile::parse(shell.run(transfer + "--value coherence --to npy").out).shape == Shape{2, 129});
    CHECK(shell.run(transfer).err == "");
    CHECK(mentions(shell.run(transfer + "-n 32").err, "delayed by about 3 samples"));
    CHECK(shell.run(transfer + "--to png").out.starts_with("\x89PNG"));
}

TEST_CASE("where the stimulus has no power, the coherence is 0 and all is finite") {
    std::vector<float> tone(2048);
    for (std::size_t i = 0; i < tone.size(); ++i)
        tone[i] = static_cast<float>(std::sin(radians_per_turn * i / 8));
    const Shell shell;
    shell.write("tone.f32", tone);
    shell.write("zeros.f32", std::vector<float>(2048));
    for (const std::string stimulus : {"tone", "zeros"}) {
        const std::string transfer = fmt::format("fftpipe transfer tone.f32 --with {}.f32 -n 64", stimulus);
        const auto rows = rows_under_header(shell.run(transfer).out);
        REQUIRE(rows.size() == 33);
        for (std::size_t bin = 0; bin < rows.size(); ++bin) {
            REQUIRE(rows[bin].size() == 4);  // nan and inf are not read
            CHECK(std::abs(rows[bin][3] - (stimulus == "tone" && bin >= 7 && bin <= 9 ? 1 : 0)) < 1e-5);
        }
        CHECK(shell.run(transfer + " --to png").out.starts_with("\x89PNG"));
    }
}

TEST_CASE("a batch keeps the pairs of long segments apart") {
    const Shell shell;
    shell.write("a.f32", white_noise(3 * 70000));
    shell.write("b.f32", white_noise(3 * 70000, 2));
    const std::string options = " --channels 3 -n 32768 ";
    shell.run("fftpipe batch transfer a.f32 b.f32 -j 1 -o out" + options);
    CHECK(shell.run("fftpipe transfer b.f32 --to npy" + options).out == shell.read("out/b.npy"));
}

}  // namespace
}  // namespace fftpipe::test
