// What `bench` says of its work. Nothing here depends on how long that work takes.
#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("bench reports the length, the rows and the device of each benchmark, and checks its result") {
    struct Benchmark {
        std::string arguments;
        int length;
        int rows;
    };
    const Shell shell;
    const std::string devices = shell.run("fftpipe devices").out;
    // Frames are not padded, so there are 1 + (points / channels - n) / hop in each channel.
    for (const Benchmark& benchmark : {
             Benchmark{"fft -n 64 --points 1000", 64, 15},
             Benchmark{"fft --shape 3x5x64 --axis 2", 64, 15},
             Benchmark{"ifft -n 64 --real --points 1024", 64, 16},
             Benchmark{"stft -n 64 --hop 24 --channels 2 --points 2000", 64, 80},
             Benchmark{"istft -n 64 --points 1024", 64, 61},
             Benchmark{"spectrogram --preset whisper --points 16000", 400, 98},
             Benchmark{"psd -n 64 --from cu8 --points 1024", 64, 31},
             Benchmark{"transfer -n 64 --channels 3 --points 3072", 64, 62},
             // A real block of 2048 keeps twice 2048 less the overlap, and the last block may be partly
             // filled.
             Benchmark{"convolve --taps 129 --points 7681", 2048, 3},
             Benchmark{"correlate --taps 129 --channels 2 --points 15360", 2048, 4},
             Benchmark{"filter --pass 1k: --transition 500 --points 1000", 4096, 1},
         }) {
        CAPTURE(benchmark.arguments);
        const auto report =
            nlohmann::json::parse(shell.run("fftpipe bench " + benchmark.arguments + " --json").out);
        CHECK(report.at("n") == benchmark.length);
        CHECK(report.at("rows") == benchmark.rows);
        CHECK(mentions(devices, "  " + report.at("device").get<std::string>() + "\n"));
        CHECK(report.at("correct") == true);
        // Rounding leaves some error, so none would mean that nothing was compared.
        CHECK(report.at("error").get<double>() > 0);
        CHECK(report.at("error").get<double>() < 1e-5);
        for (const char* key : {"seconds", "gb_per_s", "copy_gb_per_s"}) CHECK(report.at(key).is_number());
    }
}

TEST_CASE("bench --paced announces its timing, and the plain report is one line") {
    const std::string out = Shell().run("echo $'\\n' | fftpipe bench fft -n 64 --points 1000 --paced").out;
    CHECK(out.starts_with("ready\ntimed\n"));
    CHECK(mentions(out, ": 15 rows of 64 in "));
    CHECK(std::ranges::count(out, '\n') == 3);
}

TEST_CASE("bench refuses sizes that conflict or do not fit, and options that it has no use for") {
    const Shell shell;
    for (const std::string size : {"-n 64", "--points 4096", "--channels 2"})
        CHECK(mentions(shell.refused("fftpipe bench fft --shape 64x64 " + size, 2), "states all sizes"));
    CHECK(mentions(shell.refused("fftpipe bench fft --shape 1e9x1e9x1e9", 2), "too large"));
    CHECK(mentions(shell.refused("fftpipe bench fft --shape 64x0", 2), "--shape"));
    CHECK(mentions(shell.refused("fftpipe bench fft --points 0", 2), "--points"));
    CHECK(mentions(shell.refused("fftpipe bench fft -n 64 --points 1e12", 1), "do not fit"));
    CHECK(mentions(shell.refused("fftpipe bench fft --from u8", 2), "--from"));
    CHECK(mentions(shell.refused("fftpipe bench stft --shape 64x64", 2), "--shape"));
    CHECK(mentions(shell.refused("fftpipe bench fft -n 64 -o out.npy", 2), "-o"));
    CHECK(mentions(shell.refused("fftpipe bench fft --device no-such-device", 1), "no-such-device"));
    CHECK(shell.files().empty());
}

}  // namespace
}  // namespace fftpipe::test
