// Tiny problems that between them reach every kernel, for slow runtimes such as Oclgrind.
#include <doctest/doctest.h>

#include "engine/harness.hpp"

namespace fftpipe::test {

TEST_SUITE_BEGIN("small");

TEST_CASE("fft 256") {
    check_problem(fft(256), {.frames = 3});
}

TEST_CASE("ifft 60, shifted, ortho, in blocks") {
    FftProblem problem = ifft(60);
    problem.shift = true;
    problem.norm = Norm::ortho;
    problem.load.layout = problem.store.layout = Layout::block;
    check_problem(problem, {.frames = 5});
}

TEST_CASE("fft 37 in f64") {
    check_problem(stored_as(Scalar::f64, fft(37)), {.frames = 3});
}

TEST_CASE("fft 2048, classic") {
    FftProblem problem = fft(2048);
    problem.classic = true;
    check_problem(problem, {.frames = 2});
}

TEST_CASE("rfft 15 in f16") {
    check_problem(stored_as(Scalar::f16, rfft(15)), {.frames = 3});
}

TEST_CASE("log bands of 50 s16 samples in 64, with mean removal and pre-emphasis") {
    FftProblem problem = stft(50, Value::power);
    problem.axes[0].length = 64;
    problem.load = {.scalar = Scalar::s16, .complex = false, .remove_mean = true, .preemphasis = 0.97};
    problem.store.gain = 32768;
    problem.store.bands = widening_bands(7, 33);
    problem.store.logarithm = Logarithm{.floor = 1e7, .factor = 1};
    check_problem(problem, {.frames = 5, .channels = 2, .hop = 21, .channel_stride = 141});
}

TEST_CASE("stft 64, offsets under a magnitude's root and under the logarithm of bands") {
    FftProblem problem = stft(64, Value::magnitude);
    problem.store.power_offset = 5;
    problem.store.bands = widening_bands(7, 33);
    problem.store.logarithm = Logarithm{.factor = 1, .offset = 3};
    check_problem(problem, {.frames = 5, .hop = 21});
}

TEST_CASE("stft 64, power, summed in pools") {
    FftProblem problem = stft(64, Value::power);
    problem.store.pooling = Pooling::sum;
    check_problem(problem, {.frames = 7, .channels = 2, .hop = 32, .channel_stride = 256, .pool = 3});
}

TEST_CASE("istft 64, two channels") {
    check_problem(istft(64, 16), {.frames = 6, .channels = 2});
}

TEST_CASE("rfftn 6x10, shifted") {
    FftProblem problem = rfftn({6, 10});
    problem.shift = true;
    check_problem(problem, {.frames = 2});
}

TEST_CASE("irfftn 17x8") {
    check_problem(inverse_of(rfftn({17, 8})), {.frames = 2});
}

TEST_CASE("rfft 301, one-off, magnitude") {
    FftProblem problem = rfft(301);
    problem.one_off = true;
    problem.store.value = Value::magnitude;
    check_problem(problem, {});
}

TEST_CASE("istft 30 at an odd hop") {
    check_problem(istft(30, 7), {.frames = 6, .channels = 2});
}

TEST_CASE("istft of the odd length 21") {
    check_problem(istft(21, 4), {.frames = 9});
}

TEST_CASE("complex istft 12") {
    FftProblem problem = ifft(12);
    problem.store.overlap_hop = 5;
    check_problem(problem, {.frames = 4, .channels = 2});
}

TEST_CASE("rfft 93 = 3 * 31") {
    check_problem(rfft(93), {.frames = 3});
}

TEST_CASE("power of stft 400, whose mirror images need no exchange") {
    check_problem(stft(400, Value::power), {.frames = 19, .hop = 160});
}

TEST_CASE("bands of stft 43, from a convolution that is too short for the other bins") {
    FftProblem problem = stft(43, Value::power);
    problem.store.bands = widening_bands(5, 22);
    check_problem(problem, {.frames = 3, .hop = 20});
}

TEST_CASE("rfft 26, in two full stacks of rows and a part of one") {
    check_problem(rfft(26), {.frames = 35});
}

TEST_CASE("bands of stft 7680, which work-items share") {
    FftProblem problem = stft(7680, Value::power);
    problem.store.bands = widening_bands(70, 3841);
    check_problem(problem, {});
}

TEST_CASE("cu8 frames of 64 with padding at both ends") {
    FftProblem problem = fft(64);
    problem.load = {.scalar = Scalar::u8, .zero = 127.5};
    check_problem(problem, {.frames = 5, .hop = 32, .signal_begin = 31, .signal_end = 170});
}

TEST_CASE("one channel of s16 into two filters of 9 taps") {
    const FftProblem problem =
        filtering({.taps = 9, .count = 2, .length = 64}, {.scalar = Scalar::s16, .complex = false});
    Rows rows = blocks(problem, 3, 2);
    rows.channel_stride = 0;
    check_problem(problem, rows);
}

TEST_CASE("cross spectra of 64") {
    check_problem(
        cross_spectra(stft(64)),
        {.frames = 7, .channels = 2, .hop = 32, .pool = 3, .partner_offset = 256, .partner_stride = 257});
}

TEST_CASE("cross spectra of all the bins of real frames, which take a launch of their own") {
    FftProblem problem = cross_spectra(fft(16));
    problem.load.complex = false;
    check_problem(problem, {.frames = 5, .hop = 8, .pool = 2, .partner_offset = 49});
}

// With 32 KB of local memory, these take a folded tile, an untangling pass and a convolving pass.

TEST_CASE("fft 4096") {
    check_problem(fft(4096), {});
}

TEST_CASE("bands of stft 16384") {
    FftProblem problem = stft(16384, Value::magnitude);
    problem.store.bands = widening_bands(9, 8193);
    check_problem(problem, {});
}

TEST_CASE("fft 2053") {
    check_problem(fft(2053), {});
}

TEST_CASE("complex taps in a split block, decimated by 3") {
    const FftProblem problem = filtering({.taps = 900, .complex = true, .decimation = 3, .length = 8192});
    check_problem(problem, blocks(problem, 1));
}

TEST_SUITE_END();

}  // namespace fftpipe::test
