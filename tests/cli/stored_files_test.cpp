// What is on disk stays, and keeps its meaning.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

struct SpectrumShell : Shell {
    SpectrumShell() { write("x.cf32", signal); }

    bool inverts(const std::string& line) const {
        return relative_error(numbers_of<float>(run(line + " --to raw").out), signal) < 1e-6;
    }

    /// As NumPy would, which drops what follows the values.
    void save_again(const std::string& name) const { write(name, NpyFile::parse(read(name)).bytes()); }

    const std::vector<float> signal = white_noise(24);
};

TEST_CASE_FIXTURE(SpectrumShell, "a spectrum inverts by any route, and no stale parameters apply") {
    run("fftpipe fft x.cf32 --shift --norm ortho -o s.npy; ln -s s.npy link.npy; cp s.npy copy.npy");
    for (const char* line : {"fftpipe ifft < s.npy", "cat s.npy | fftpipe ifft", "fftpipe ifft link.npy",
                             "fftpipe ifft copy.npy"})
        CHECK(inverts(line));
    run("fftpipe fft x.cf32 --to npy | cat > s.npy");
    CHECK(inverts("fftpipe ifft s.npy"));
    run("fftpipe ifft copy.npy --to npy | cat > s.npy");
    CHECK(inverts("fftpipe ifft s.npy -p | fftpipe fft"));
    run("fftpipe fft x.cf32 --value power --to npy | cat > s.npy; fftpipe fft s.npy");
}

TEST_CASE_FIXTURE(SpectrumShell, "the parameter file serves an array that was saved again") {
    run("fftpipe fft x.cf32 -o s.npy; ln -s s.npy link.npy");
    for (const char* line :
         {"--shift -o link.npy", "--norm ortho -o s.npy", "--norm forward --to npy > s.npy"}) {
        run(std::string("sleep 0.02; fftpipe fft x.cf32 ") + line);
        save_again("s.npy");
        for (const char* input : {"s.npy", "link.npy", "< s.npy"})
            CHECK(inverts(std::string("fftpipe ifft ") + input));
    }
}

TEST_CASE_FIXTURE(SpectrumShell, "no output replaces a file that the run reads, or another program's JSON") {
    write("r.sigmf-meta", R"({"global": {"core:datatype": "cf32_le"}, "captures": []})");
    write("d.sigmf-meta",
          R"({"global": {"core:datatype": "cf32_le", "core:dataset": "x.cf32"}, "captures": []})");
    write("own.npy.json", "{}");
    run("cp x.cf32 r.sigmf-data; fftpipe fft x.cf32 -o s.npy; mkdir before; cp *.* before");
    for (const char* line :
         {"fft r.sigmf-meta --to raw -o r.sigmf-data", "fft r.sigmf-data --to csv -o r.sigmf-meta",
          "fft d.sigmf-meta -o x.cf32", "ifft s.npy --to csv -o s.npy.json"})
        CHECK(mentions(refused(std::string("fftpipe ") + line, 2), "the output is the input"));
    run("fftpipe fft x.cf32 -o own.npy; fftpipe fft x.cf32 --value db -o own.npy");
    CHECK(attempt("diff -rq -x before -x own.npy . before").out == "");
}

TEST_CASE_FIXTURE(Shell, "what version 0.1.0 stored still opens") {
    const std::string folder = FFTPIPE_SOURCE_FOLDER "/tests/data/0.1.0/";
    const std::vector<float> signal = numbers_of<float>(run("cat " + folder + "signal.f32").out);
    for (const std::string line : {"istft stft.npy", "istft stft.fftpipe", "ifft fft.npy",
                                   "ifft block.npy --layout interleaved", "ifft --precision f32 fft.csv"}) {
        CAPTURE(line);
        const std::string samples = run(fmt::format("cd {}; fftpipe {} --to raw", folder, line)).out;
        CHECK(relative_error(numbers_of<float>(samples), signal) < 1e-6);
    }
    run("cp -r " + folder + "features " + folder +
        "signal.f32 .; sed -i \"s|@FOLDER@|$PWD|\" features/manifest.jsonl");
    const std::string stored = read("features/signal.csv");
    CHECK(mentions(run("fftpipe batch psd -n 16 --to csv signal.f32 -o features --resume").err, "1 ok"));
    CHECK(read("features/signal.csv").substr(0, 60) == stored.substr(0, 60));
}

}  // namespace
}  // namespace fftpipe::test
