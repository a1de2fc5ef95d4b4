// convolve and correlate, and the rules of their second signal.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <numbers>
#include <random>

#include "cli/signals.hpp"

namespace fftpipe::test {
namespace {

/// Two arrays of random shapes and types, and what a command makes of them.
struct RandomPair {
    explicit RandomPair(std::uint64_t seed)
        : random(seed),
          channels(1 + random() % 3),
          f64(random() % 2 == 0),
          x(array_up_to(60000)),
          h(array_up_to(12000)),
          samples(std::ssize(x.row(0))),
          taps(std::ssize(h.row(0))) {
        shell.write("x.npy", x.file.bytes());
        shell.write("h.npy", h.file.bytes());
    }

    NoiseArray array_up_to(double most) {
        const auto length =
            static_cast<std::uint64_t>(std::pow(most, std::uniform_real_distribution(0.0, 1.0)(random)));
        const std::uint64_t rows = random() % 2 == 0 ? 1 : channels;
        const bool complex = random() % 3 == 0;
        return {rows, length, complex, random()};
    }

    /// Compares with `count` results from `first` on, of which `exact` gives one. Long ones are sampled.
    template <typename Definition>
    void check(const std::string& command, std::int64_t first, std::int64_t count, Definition exact) const {
        const std::string line = fmt::format("fftpipe {} x.npy --with h.npy --axis 1 --precision {}", command,
                                             f64 ? "f64" : "f32");
        INFO(line, ": ", samples, " samples, ", taps, " taps");
        const ExactSignal found =
            values_in(shell.run(line).out, x.file.type != "<f4" || h.file.type != "<f4", f64);
        const std::size_t rows = std::max(x.rows.size(), h.rows.size());
        REQUIRE(found.size() == count * rows);
        ErrorSum error;
        for (std::int64_t i = 0; i < count;
             i += i < 3 || i >= count - 4 ? 1 : std::min(count / 40 + 1, count - 4 - i)) {
            for (std::size_t row = 0; row < rows; ++row)
                error.add(found[i * rows + row], exact(x.row(row), h.row(row), first + i));
        }
        CHECK(error.relative() < (f64 ? 1e-14 : 2e-6));
    }

    const Shell shell;
    std::mt19937_64 random;
    const std::uint64_t channels;
    const bool f64;
    const NoiseArray x;
    const NoiseArray h;
    const std::int64_t samples;
    const std::int64_t taps;
};

Exact convolution_at(const ExactSignal& x, const ExactSignal& h, std::int64_t index) {
    Exact sum;
    for (auto tap = std::max<std::int64_t>(index - std::ssize(x) + 1, 0); tap <= index && tap < std::ssize(h);
         ++tap)
        sum += h[tap] * x[index - tap];
    return sum;
}

Exact correlation_at(const ExactSignal& x, const ExactSignal& reference, std::int64_t lag) {
    Exact sum;
    for (auto i = std::max<std::int64_t>(-lag, 0); i < std::ssize(reference) && i + lag < std::ssize(x); ++i)
        sum += x[i + lag] * std::conj(reference[i]);
    return sum;
}

TEST_CASE("convolve is the direct sum, for any lengths, types, channels and mode") {
    for (std::uint64_t seed = 1; seed <= 24; ++seed) {
        const RandomPair pair(seed);
        const std::int64_t shorter = std::min(pair.samples, pair.taps);
        if (seed % 3 == 0) pair.check("convolve", 0, pair.samples + pair.taps - 1, convolution_at);
        if (seed % 3 == 1)
            pair.check("convolve --mode same", (pair.taps - 1) / 2, pair.samples, convolution_at);
        if (seed % 3 == 2)
            pair.check("convolve --mode valid", shorter - 1, std::abs(pair.samples - pair.taps) + 1,
                       convolution_at);
    }
}

TEST_CASE("correlate is the direct sum, at all lags or within --max-lag") {
    for (std::uint64_t seed = 101; seed <= 116; ++seed) {
        RandomPair pair(seed);
        const auto most =
            static_cast<std::int64_t>(seed % 2 == 0 ? 1 << 20 : pair.random() % (2 * pair.taps));
        const std::int64_t first = std::max(1 - pair.taps, -most);
        pair.check(seed % 2 == 0 ? "correlate" : fmt::format("correlate --max-lag {}", most), first,
                   std::min(pair.samples - 1, most) - first + 1, correlation_at);
    }
}

TEST_CASE("many short channels are not padded to whole blocks") {
    const Shell shell;
    const NoiseArray x(2000, 20, false, 1), h(1, 5, false, 2);
    shell.write("x.npy", x.file.bytes());
    shell.write("h.npy", h.file.bytes());
    const Outcome outcome = shell.run("fftpipe convolve x.npy --axis 1 --with h.npy -v");
    CHECK(mentions(outcome.err, "blocks of 32"));
    const ExactSignal found = values_in(outcome.out, false, false);
    REQUIRE(found.size() == 2000 * 24);
    ErrorSum error;
    for (std::int64_t i = 0; i < std::ssize(found); ++i)
        error.add(found[i], convolution_at(x.row(i % 2000), h.row(0), i / 2000));
    CHECK(error.relative() < 2e-6);
}

TEST_CASE("a pipe gives the bytes of its file, whatever pieces it comes in") {
    const Shell shell;
    shell.write("x.f32", white_noise(2 * 30011));
    shell.write("h.f32", white_noise(700, 2));
    for (const char* command :
         {"convolve --with h.f32", "convolve --with h.f32 --mode valid --precision f16",
          "correlate --with h.f32 --max-lag 2", "correlate --with h.f32 --peaks 3",
          "correlate --with h.f32 --to png", "filter --pass 1k:2k --baseband", "transfer"}) {
        shell.run(fmt::format(
            "cmp <(fftpipe {0} --from f32 {1} < x.f32) <(dd if=x.f32 bs=997 | fftpipe {0} --from f32 {1})",
            command, "--channels 2 --rate 8k"));
        CHECK(!shell.run(fmt::format("fftpipe {} x.f32 --channels 2 --rate 8k", command)).out.empty());
    }
}

TEST_CASE("a live pipe is answered within a block, and --max-lag needs no end of it") {
    const Shell shell;
    shell.write("block", white_noise(10000));
    shell.write("h.f32", white_noise(9, 2));
    const std::string talk =
        R"(mkfifo in out; fftpipe convolve --from f32 --with h.f32 <in >out & exec 3>in 4<out
        cat block >&3; head -c 4000 <&4 | wc -c; exec 3>&-; cat <&4 | wc -c; wait $!)";
    CHECK(shell.run(talk).out == "4000\n36032\n");
    CHECK(shell.run("fftpipe correlate --from f32 --with h.f32 --max-lag 3 </dev/zero").out.size() == 7 * 4);
}

TEST_CASE("a correlation's CSV has its lags") {
    const Shell shell;
    shell.write("x.txt", "0\n0\n1\n2\n");
    shell.write("r.txt", "1\n2\n");
    const std::string plain = shell.run("fftpipe correlate x.txt --with r.txt").out;
    CHECK(plain.starts_with("lag,value\n-1,"));
    CHECK(rows_under_header(plain).at(3).at(1) == doctest::Approx(5));
    const std::string timed = shell.run("fftpipe correlate x.txt --with r.txt --rate 10 --max-lag 100ms").out;
    CHECK(timed.starts_with("lag_s,value\n-0.1,"));
    CHECK(rows_under_header(timed).size() == 3);
}

TEST_CASE("matches are found by their shape, between samples too, and neither loudness nor silence is one") {
    const auto chirp = [](double time) {
        const double share = time / 600;
        return share < 0 || share > 1
                   ? 0
                   : std::sin(std::numbers::pi * share) * std::sin(time * (0.3 + 0.7 * share));
    };
    std::vector<float> reference(601), input = white_noise(3000);
    input.resize(30000);
    for (std::size_t i = 0; i < input.size(); ++i) {
        const auto time = static_cast<double>(i);
        if (i < reference.size()) reference[i] = static_cast<float>(chirp(time));
        input[i] += static_cast<float>(1e-3 * chirp(time - 5000.37) - 0.5 * chirp(time - 20000) +
                                       0.2 * chirp(time - 20150));
    }
    const Shell shell;
    shell.write("x.f32", input);
    shell.write("r.f32", reference);
    const std::string table = shell.run("fftpipe correlate x.f32 --with r.f32 --rate 1k --peaks 3").out;
    CHECK(table.starts_with("lag_s,lag_samples,score\n"));
    const auto rows = rows_under_header(table);
    REQUIRE(rows.size() == 3);
    CHECK(std::abs(rows[0][0] - 5.00037) < 1e-5);
    CHECK(std::abs(rows[0][1] - 5000.37) < 0.01);
    CHECK((rows[0][2] > 0.999 && rows[0][2] <= 1));
    CHECK(std::abs(rows[1][1] - 20000) < 0.05);
    CHECK(rows[1][2] < -0.9);
    CHECK(std::abs(rows[2][2]) < 0.3);
    CHECK(std::abs(rows_under_header(
              shell.run("fftpipe correlate x.f32 --with r.f32 --max-lag 4000 --peaks 1").out)[0][0]) <= 4000);
}

TEST_CASE("two channels of one file give their delay") {
    const std::vector<float> sound = white_noise(5000);
    std::vector<float> stereo;
    for (std::size_t i = 17; i < sound.size(); ++i) stereo.insert(stereo.end(), {sound[i], sound[i - 17]});
    const Shell shell;
    shell.write("x.raw", stereo);
    const auto rows =
        rows_under_header(shell
                              .run("fftpipe correlate x.raw --from f32 --channels 2 --channel 2 --with x.raw "
                                   "--with-channel 1 --max-lag 40 --peaks 1")
                              .out);
    CHECK(std::abs(rows.at(0).at(0) - 17) < 0.05);
}

TEST_CASE("lags count from the input's beginning, also with --start") {
    const std::vector<float> sound = white_noise(3000);
    const Shell shell;
    shell.write("x.f32", sound);
    shell.write("r.f32", std::vector(sound.begin() + 2000, sound.begin() + 2300));
    const std::string correlate = "fftpipe correlate x.f32 --with r.f32 --rate 1k --start 1.5 ";
    for (const char* options : {"--peaks 1", "--peaks 1 --max-lag 2.1"}) {
        const std::vector<double> best = rows_under_header(shell.run(correlate + options).out).at(0);
        CHECK((best.at(0) == 2 && best.at(2) > 0.9999));
    }
    const auto rows = rows_under_header(shell.run(correlate + "--max-lag 1.201 --to csv").out);
    CHECK((rows.size() == 1 && rows[0][0] == 1.201));
    CHECK(mentions(shell.refused(correlate + "--max-lag 1.2", 2), "--max-lag"));
}

TEST_CASE("a second signal that does not fit is refused, and leaves no file") {
    const Shell shell;
    shell.write("x.f32", white_noise(600));
    shell.write("empty.f32", "");
    shell.write("nan.f32", std::vector<float>{1, NAN});
    shell.write("zeros.f32", std::vector<float>(4));
    shell.write("huge.f32", std::vector<float>{1e30F});
    shell.write("two.npy", NoiseArray(2, 5, false, 1).file.bytes());
    shell.run(
        "fftpipe filter x.f32 --rate 8k --pass :1k -o slow.wav; truncate -s $((4 * 2**24 + 4)) long.f32");
    const std::vector<std::string> before = shell.files();
    const std::tuple<const char*, int, const char*> cases[] = {
        {"convolve x.f32", 2, "--with"},
        {"convolve x.f32 --with missing.wav", 1, "missing.wav"},
        {"convolve x.f32 --with empty.f32", 1, "empty.f32"},
        {"convolve x.f32 --with nan.f32", 1, "NaN"},
        {"convolve x.f32 --with huge.f32", 1, "--precision f64"},
        {"convolve x.f32 --with long.f32", 1, "16777216"},
        {"convolve x.f32 --channels 3 --with two.npy", 2, "do not pair"},
        {"convolve x.f32 --rate 16k --with slow.wav", 2, "--resample"},
        {"convolve --from f32 --with -", 2, "standard input"},
        {"correlate x.f32 --with zeros.f32 --peaks 1", 1, "silent"},
        {"transfer x.f32", 2, "--with"},
        {"transfer x.f32 --with nan.f32", 1, "NaN"},
    };
    for (const auto& [arguments, status, word] : cases) {
        const std::string message = shell.refused(fmt::format("fftpipe {} -o out.csv", arguments), status);
        CHECK_MESSAGE(mentions(message, word), message);
    }
    CHECK(shell.files() == before);
    CHECK(mentions(shell.refused("fftpipe convolve x.f32 --with two.npy -o two.npy", 2),
                   "the output is the input"));
    CHECK(shell.run("fftpipe convolve x.f32 --rate 16k --with slow.wav --resample 4k").out.size() ==
          (150 + 300 - 1) * 4);
}

TEST_CASE("audio above full scale gets a warning, whose gain is the cure") {
    const Shell shell;
    shell.write("x.f32", std::vector<float>{0.5, -0.5});
    shell.write("h.f32", std::vector<float>{20.1F});
    const std::string convolve = "fftpipe convolve x.f32 --rate 8k --with h.f32 -o wet.wav";
    CHECK(mentions(shell.run(convolve).err, "--gain -20.1 "));
    CHECK(shell.run(convolve + " --gain -20.1 --bits 16").err == "");
}

TEST_CASE(
    "a batch reads its second signal once, gives each file its own result, and resumes while that stays") {
    const Shell shell;
    shell.run("mkdir in");
    for (const int clip : {1, 2, 3})
        shell.write(fmt::format("in/{}.f32", clip), white_noise(9000 * clip, clip));
    shell.write("h.npy", NoiseArray(2, 300, false, 4).file.bytes());
    for (const char* command : {"convolve --to raw", "correlate --peaks 2", "transfer -n 128 --to csv"}) {
        shell.run(fmt::format(R"(rm -rf out; cat h.npy | fftpipe batch {0} in -o out --with - &&
            for i in 1 2 3; do fftpipe {0} in/$i.f32 --with h.npy | cmp - out/$i.??? || exit 1; done)",
                              command));
    }
    const std::string batch = "fftpipe batch convolve in -o again --with h.npy --resume";
    CHECK(mentions(shell.run(batch).err, "3 ok"));
    CHECK(mentions(shell.run(batch).err, "3 skipped"));
    shell.write("h.npy", NoiseArray(2, 300, false, 5).file.bytes());
    CHECK(mentions(shell.run(batch).err, "3 ok"));
    CHECK(mentions(shell.refused("fftpipe batch convolve in -o again --with again/2.npy --overwrite", 2),
                   "again/2.npy"));
}

}  // namespace
}  // namespace fftpipe::test
