#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>
#include <numbers>
#include <random>

#include "cli/signals.hpp"
#include "dsp/fir.hpp"

namespace fftpipe::test {
namespace {

Exact phasor_of(long double turns) {
    return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * turns);
}

/// Sample `index` of the filtered signal, with the filter's delay removed.
Exact filtered_at(const ExactSignal& x, const std::vector<double>& taps, bool complex, std::int64_t index) {
    const std::int64_t length = std::ssize(taps) / (complex ? 2 : 1);
    Exact sum;
    for (std::int64_t tap = 0; tap < length; ++tap) {
        const std::int64_t at = index + length / 2 - tap;
        if (at >= 0 && at < std::ssize(x))
            sum += x[at] * (complex ? Exact(taps[2 * tap], taps[2 * tap + 1]) : taps[tap]);
    }
    return sum;
}

TEST_CASE("filter is the direct sum with its design, also as an envelope and at baseband") {
    const Shell shell;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        std::mt19937_64 random(seed);
        const bool complex = seed % 2 == 1, stop = seed / 2 % 4 == 1, envelope = seed / 2 % 4 == 2,
                   baseband = seed / 2 % 4 == 3;
        const bool f64 = seed >= 8;
        const NoiseArray x(2, 3000 + random() % 20000, complex, seed);
        shell.write("x.npy", x.file.bytes());
        const double low = static_cast<double>(random() % 200) + (complex ? -300 : 50);
        const double high = low + 20 + static_cast<double>(random() % 200);
        const std::string line =
            fmt::format("fftpipe filter x.npy --rate 1k --{} {}:{} --transition 10 --precision {}{}",
                        stop ? "stop" : "pass", low, high, f64 ? "f64" : "f32",
                        envelope   ? " --envelope"
                        : baseband ? " --baseband"
                                   : "");
        INFO(line);
        const Outcome outcome = shell.run(line);
        const ExactSignal found = values_in(outcome.out, baseband || (complex && !envelope), f64);
        const auto step =
            baseband ? std::llround(1000 / std::stod(outcome.err.substr(outcome.err.find("rate of") + 8)))
                     : 1;
        CHECK((!baseband || (1000.0 / step >= 1.1 * (high - low) && 1000.0 / step <= 2.5 * (high - low))));
        REQUIRE(found.size() == 2 * ((x.row(0).size() + step - 1) / step));

        FirDesign design{{{low / 1000, high / 1000}}, 0.01, complex || envelope || baseband};
        if (stop) design.bands = {{complex ? -0.5 : 0, low / 1000}, {high / 1000, 0.5}};
        const std::vector<double> taps = design.taps();
        ErrorSum error;
        for (auto i = std::ssize(found) - 1; i >= 0; i -= std::ssize(found) / 100 * 2 + 1) {
            const std::int64_t index = i / 2 * step;
            Exact exact = filtered_at(x.row(i % 2), taps, design.complex, index) *
                          (design.complex && !complex ? 2.0L : 1.0L);
            if (baseband) exact *= phasor_of(-(low + high) / 2000.0L * index);
            error.add(found[i], envelope ? std::abs(exact) : exact);
        }
        CHECK(error.relative() < (f64 ? 1e-10 : 2e-6));
    }
}

TEST_CASE("the envelope of a whole signal is right for a low carrier too") {
    std::vector<float> signal(60000);
    const auto level = [](std::size_t i) {
        return 0.5 + 0.25 * static_cast<double>(phasor_of(3e-4L * i).real());
    };
    for (std::size_t i = 0; i < signal.size(); ++i)
        signal[i] = static_cast<float>(level(i) * phasor_of(2e-3L * i).imag());
    const Shell shell;
    shell.write("x.f32", signal);
    const std::vector<float> found = numbers_of<float>(shell.run("fftpipe filter x.f32 --envelope").out);
    REQUIRE(found.size() == signal.size());
    double worst = 0;
    for (std::size_t i = 15000; i < 45000; ++i) worst = std::max(worst, std::abs(found[i] - level(i)));
    CHECK(worst < 1e-5);
}

TEST_CASE("a baseband's rate and centre travel by -p and in SigMF") {
    std::vector<std::complex<float>> signal(40000);
    for (std::size_t i = 0; i < signal.size(); ++i)
        signal[i] = 0.25L * phasor_of(0.1234L * i) + phasor_of(-0.3L * i) / 2.0L;
    const Shell shell;
    shell.write("x.cfile", signal);
    const std::string filter =
        "fftpipe filter x.cfile --rate 1M --center 100M --pass 100.1M:100.14M --baseband ";
    for (const char* sequel : {"-p | fftpipe psd", "-o y.sigmf-meta && fftpipe psd y.sigmf-meta"}) {
        const auto rows = rows_under_header(shell.run(filter + sequel + " --peaks 1").out);
        CHECK(std::abs(rows.at(0).at(0) - 100123400) < 1);
        CHECK(std::abs(rows.at(0).at(1) - 0.25) < 0.002);
    }
    const nlohmann::json meta = nlohmann::json::parse(shell.read("y.sigmf-meta"));
    CHECK(meta["global"]["core:datatype"] == "cf32_le");
    CHECK(meta["global"]["core:sample_rate"] == 50000);
    CHECK(meta["captures"][0]["core:frequency"] == 100120000);
    CHECK(shell.read("y.sigmf-data").size() == 2000 * 8);
    CHECK(mentions(shell.refused("fftpipe filter y.sigmf-data --from cf32 --envelope -o y.sigmf-meta", 2),
                   "is the input"));
}

TEST_CASE("a band that does not fit is refused, and leaves no file") {
    const Shell shell;
    shell.write("x.f32", white_noise(100));
    const std::pair<const char*, const char*> cases[] = {
        {"", "--pass"},
        {"--pass 300", "300:3k"},
        {"--pass :", "edge"},
        {"--pass 3k:300", "lower edge"},
        {"--pass nan:", "number"},
        {"--pass 300:5k", "4000 Hz"},
        {"--pass 4k:", "4000 Hz"},
        {"--stop -5:100", "from 0"},
        {"--stop 0:", "nothing"},
        {"--pass 1k: --stop 2k:", "--stop"},
        {"--stop 1k: --baseband", "--pass"},
        {"--pass 1k:1.1k --transition 200", "at most 100 Hz"},
        {"--pass 1k: --transition 1e-4", "limit"},
        {"--pass 1k: --precision f16", "f16"},
    };
    for (const auto& [options, word] : cases) {
        const std::string message =
            shell.refused(fmt::format("fftpipe filter x.f32 --rate 8k {} -o y.sigmf-meta", options), 2);
        CHECK_MESSAGE(mentions(message, word), message);
    }
    CHECK(mentions(shell.refused("fftpipe filter x.f32 --pass 300:3k", 2), "--rate"));
    CHECK(shell.files() == std::vector<std::string>{"x.f32"});
}

}  // namespace
}  // namespace fftpipe::test
