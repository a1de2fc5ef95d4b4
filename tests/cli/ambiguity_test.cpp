// Input that could be read in two ways, or that has lost or outgrown its parameters.
#include <doctest/doctest.h>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("an axis that may not be the one meant is refused or noted") {
    const Shell shell;
    shell.write("a.csv", "a,b\n1.5,2\n0.5,1\n");
    CHECK(mentions(shell.refused("fftpipe fft a.csv --axis 0", 2), "down the rows"));
    shell.write("a.npy", NpyFile{.shape = {64, 2}, .numbers = white_noise(128)}.bytes());
    CHECK(mentions(shell.run("fftpipe fft a.npy").err, "--axis"));
    CHECK(shell.run("fftpipe fft a.npy --axis 1").err.empty());
}

TEST_CASE("an array keeps its axis order through CSV") {
    const Shell shell;
    shell.write("a.npy", NpyFile{.shape = {64, 2}, .numbers = white_noise(128)}.bytes());
    shell.run("fftpipe fft a.npy --axis 0 --real --to csv | fftpipe ifft --precision f32 -o b.npy");
    const NpyFile back = NpyFile::parse(shell.read("b.npy"));
    CHECK(back.shape == Shape{64, 2});
    CHECK(relative_error(back.numbers, white_noise(128)) < 1e-6);
}

TEST_CASE("the inverses say what is wrong with spectra that have lost something") {
    const Shell shell;
    shell.write("a.f32", white_noise(128));
    const std::string fft = "fftpipe fft a.f32 -n 64 ";
    const auto inverse_of_bare = [&](const std::string& options) {
        shell.write("bare.npy", NpyFile::parse(shell.run(fft + options + " --to npy").out).bytes());
        return shell.run("fftpipe ifft bare.npy").err;
    };
    CHECK(mentions(inverse_of_bare("--real"), "--real"));
    CHECK(mentions(inverse_of_bare("--precision f16"), "re, im"));
    CHECK(inverse_of_bare("").empty());
    CHECK(mentions(shell.run(fft + "--norm ortho --to csv").err, "ifft --norm ortho"));
    CHECK(mentions(shell.refused(fft + "--value db -p | fftpipe ifft", 2), "complex"));
    CHECK(mentions(shell.refused("fftpipe stft a.f32 -n 64 | fftpipe istft", 1), " -p"));
}

TEST_CASE("a result that f16 rounds to zeros is an error, and silence is none") {
    const Shell shell;
    shell.write("faint.f32", std::vector<float>(64, 1e-12F));
    shell.write("silent.f32", std::vector<float>(64, -0.0F));
    CHECK(mentions(shell.refused("fftpipe fft faint.f32 -n 64 --precision f16", 1), "too small"));
    CHECK(shell.run("fftpipe fft silent.f32 -n 64 --precision f16").out.size() == 256);
}

TEST_CASE("spectra may gain or lose their channel axis beside their parameters") {
    const Shell shell;
    shell.write("mono.f32", white_noise(200));
    shell.write("stereo.f32", white_noise(400));
    shell.run("fftpipe stft mono.f32 -n 64 -o m.npy && fftpipe stft stereo.f32 --channels 2 -n 64 -o s.npy");
    shell.run("mv m.npy t && mv s.npy m.npy && mv t s.npy");
    CHECK(relative_error(numbers_of<float>(shell.run("fftpipe istft s.npy").out), white_noise(200)) < 1e-6);
    CHECK(relative_error(numbers_of<float>(shell.run("fftpipe istft m.npy").out), white_noise(400)) < 1e-6);
}

TEST_CASE("a pipe that must end before it is read says that it waits") {
    const Shell shell;
    // A mu-law AU header, and samples that go on until the note has come.
    const std::string header = R"(printf '.snd\0\0\0\30\377\377\377\377\0\0\0\1\0\0\37\100\0\0\0\1')";
    shell.run("(" + header +
              "; for i in $(seq 300); do printf %0512d 0; test -s log && break; sleep 0.1; done)" +
              " | fftpipe fft -n 64 --duration 0.008 2>log");
    CHECK(mentions(shell.read("log"), "still waiting"));
}

}  // namespace
}  // namespace fftpipe::test
