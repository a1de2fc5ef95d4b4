#include <doctest/doctest.h>

#include <cmath>

#include "cli/definitions.hpp"
#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

std::vector<float> centred_hann_frames(const std::vector<float>& signal, int length, int hop) {
    const auto samples = static_cast<int>(signal.size());
    std::vector<float> frames;
    for (int centre = 0; centre <= samples; centre += hop) {
        for (int j = 0; j < length; ++j) {
            const int index = centre - length / 2 + j;
            const double weight = std::pow(std::sin(std::numbers::pi * j / length), 2);
            frames.push_back(index < 0 || index >= samples ? 0 : static_cast<float>(signal[index] * weight));
        }
    }
    return frames;
}

TEST_CASE("stft has librosa's frames, window and shape") {
    const Shell shell;
    const std::vector<float> signal = white_noise(1000);
    shell.write("a.f32", signal);
    const NpyFile spectra = NpyFile::parse(shell.run("fftpipe stft a.f32 -n 64 --to npy").out);
    CHECK(spectra.shape == Shape{33, 63});
    CHECK(spectra.fortran_order);
    CHECK(relative_error(spectra.numbers, dft_of_rows(centred_hann_frames(signal, 64, 16), false, 64, 33)) <
          1e-6);
}

TEST_CASE("istft returns exactly the samples, from a stream and from a file") {
    const Shell shell;
    for (const std::size_t samples : {1, 17, 1003}) {
        const std::vector<float> stereo = white_noise(2 * samples);
        shell.write("a.f32", stereo);
        const std::string forward = "fftpipe stft a.f32 --channels 2 -n 64 --pad reflect ";
        for (const char* back : {"-p | fftpipe istft", "-o s.npy && fftpipe istft s.npy"}) {
            const Outcome outcome = shell.run(forward + back);
            CHECK(relative_error(numbers_of<float>(outcome.out), stereo) < 1e-6);
            CHECK(outcome.err.empty());
        }
    }
}

TEST_CASE("istft of a bare array says what it assumed, and what no frame covers") {
    const Shell shell;
    const std::vector<float> signal = white_noise(992);
    shell.write("a.f32", signal);
    shell.write("s.npy", NpyFile::parse(shell.run("fftpipe stft a.f32 -n 64 --to npy").out).bytes());
    const Outcome plain = shell.run("fftpipe istft s.npy");
    CHECK(mentions(plain.err, "-n 64 --hop 16 --window hann"));
    CHECK(relative_error(numbers_of<float>(plain.out), signal) < 1e-6);

    const Outcome longer = shell.run("fftpipe istft s.npy --length 1100");
    CHECK(mentions(longer.err, "76 at the end"));
    CHECK(longer.out.size() == 1100 * sizeof(float));
    CHECK(mentions(shell.refused("fftpipe istft s.npy -n 128", 2), "33 bins"));
}

TEST_CASE("each inverse refuses what it cannot undo") {
    const Shell shell;
    shell.write("a.f32", white_noise(640));
    shell.run("fftpipe stft a.f32 -n 64 --hop 64 -o gaps.npy && fftpipe fft a.f32 -n 64 --real -o fft.npy");
    CHECK(mentions(shell.refused("fftpipe istft gaps.npy", 1), "--hop"));
    CHECK(mentions(shell.refused("fftpipe ifft gaps.npy", 2), "istft"));
    CHECK(mentions(shell.refused("fftpipe istft fft.npy", 2), "ifft"));
    CHECK(mentions(shell.refused("fftpipe istft a.f32", 2), "complex"));
}

TEST_CASE("an array whose time axis comes first needs --axis") {
    const Shell shell;
    const std::vector<float> stereo = white_noise(2 * 500);
    shell.write("a.npy", NpyFile{"<f4", {500, 2}, false, stereo}.bytes());
    shell.write("a.f32", stereo);
    CHECK(mentions(shell.refused("fftpipe stft a.npy -n 64", 2), "--axis"));
    CHECK(shell.run("fftpipe stft a.npy -n 64 --axis 0").out ==
          shell.run("fftpipe stft a.f32 --channels 2 -n 64").out);
}

TEST_CASE("a stream whose first axis counts channels gives the same as its file") {
    const Shell shell;
    shell.write("a.f32", white_noise(3 * 64));
    const std::string forward = "fftpipe fft a.f32 -n 64 --real --value power ";
    CHECK(shell.run(forward + "-p | fftpipe stft -n 64").out ==
          shell.run(forward + "-o a.npy && fftpipe stft a.npy -n 64").out);
}

TEST_CASE("frames are not cut from block layout") {
    const Shell shell;
    shell.write("a.cf32", white_noise(4 * 64));
    CHECK(mentions(shell.refused("fftpipe stft a.cf32 -n 64 --input-layout block", 2), "interleaved"));
}

TEST_CASE("a signal too short for one uncentred frame is an error") {
    const Shell shell;
    shell.write("a.f32", white_noise(63));
    CHECK(mentions(shell.refused("fftpipe stft a.f32 -n 64 --pad none", 1), "63 samples"));
    CHECK(mentions(shell.refused("cat a.f32 | fftpipe stft --from f32 -n 64 --pad none", 1), "63 samples"));
}

}  // namespace
}  // namespace fftpipe::test
