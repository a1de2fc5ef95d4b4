// Each algorithm: one tile, outer passes, Bluestein, real packing and several axes.
#include <doctest/doctest.h>

#include "engine/harness.hpp"

namespace fftpipe::test {

TEST_SUITE_BEGIN("lengths");

TEST_CASE("fft 1") {
    check_problem(fft(1));
}

TEST_CASE("rfft 2") {
    check_problem(rfft(2), {.frames = 1001});
}

TEST_CASE("fft 4096") {
    check_problem(fft(4096));
}

TEST_CASE("fft 1001 = 7 * 11 * 13, shifted, forward norm") {
    FftProblem problem = fft(1001);
    problem.shift = true;
    problem.norm = Norm::forward;
    check_problem(problem);
}

TEST_CASE("irfft 400 from too many bins, unscaled") {
    FftProblem problem = irfft(400);
    problem.axes[0].input_size = 230;
    problem.norm = Norm::none;
    check_problem(problem);
}

TEST_CASE("irfft 75 from too few bins, in blocks") {
    FftProblem problem = irfft(75);
    problem.axes[0].input_size = 30;
    problem.load.layout = Layout::block;
    check_problem(problem);
}

TEST_CASE("ifft 1009, shifted") {
    FftProblem problem = ifft(1009);
    problem.shift = true;
    check_problem(problem);
}

TEST_CASE("rfft 202 = 2 * 101, cropped from 250") {
    FftProblem problem = rfft(202);
    problem.axes[0].input_size = 250;
    check_problem(problem);
}

TEST_CASE("fft 16384") {
    check_problem(fft(16384), {.frames = 3});
}

TEST_CASE("short rows whose output is too large for the cache") {
    for (const FftProblem& problem : {fft(16), rfft(30)}) {
        const std::uint64_t bytes =
            std::min<std::uint64_t>(engine_device().info().limits.cache_bytes, 400 << 20) / 2;
        FftProblem serial = problem;
        serial.schedule = Schedule::serial;
        check_accuracy(serial, {.frames = bytes / 128 + 21});
    }
}

TEST_CASE("fft 16380, which fills a large GPU's registers") {
    check_problem(fft(16380), {.frames = 3});
}

TEST_CASE("rfft 11003, magnitude, whose convolution a large GPU fits to one tile") {
    FftProblem problem = rfft(11003);
    problem.store.value = Value::magnitude;
    check_problem(problem, {.frames = 2});
}

TEST_CASE("rfft 44100, padded from 40001, in blocks") {
    FftProblem problem = rfft(44100);
    problem.axes[0].input_size = 40001;
    problem.store.layout = Layout::block;
    check_problem(problem, {.frames = 3});
}

TEST_CASE("fft 65537") {
    check_problem(fft(65537), {.frames = 2});
}

TEST_CASE("irfft 2^17 in f64") {
    check_problem(stored_as(Scalar::f64, irfft(1 << 17)), {.frames = 2});
}

TEST_CASE("fft 2^18 in f16, shifted") {
    FftProblem problem = stored_as(Scalar::f16, fft(1 << 18));
    problem.shift = true;
    check_problem(problem, {.frames = 2});
}

TEST_CASE("ifft 2^15, classic") {
    FftProblem problem = ifft(1 << 15);
    problem.classic = true;
    check_problem(problem, {.frames = 3});
}

TEST_CASE("one-off lengths near 30000") {
    FftProblem forward = fft(1);
    forward.one_off = true;
    forward.load.complex = false;
    in_both_schedules(forward, [](FftProblem problem) {
        for (const std::uint64_t length : {30011, 30000, 29999}) {
            problem.axes = {{length, length}};
            check_accuracy(problem, {.channels = 2});
        }
    });
}

TEST_CASE("irfft 5001, one-off") {
    FftProblem problem = irfft(5001);
    problem.one_off = true;
    check_problem(problem, {});
}

TEST_CASE("fftn 12x7x16, cropped, padded and shifted") {
    FftProblem problem = fftn({12, 7, 16});
    problem.axes[0].input_size = 14;
    problem.axes[1].input_size = 5;
    problem.shift = true;
    check_problem(problem, {.frames = 3});
}

TEST_CASE("rfft 30 along the middle axis, power") {
    FftProblem problem = rfftn({3, 30, 5});
    problem.axes[0].length = problem.axes[2].length = 0;
    problem.real_axis = 1;
    problem.store.value = Value::power;
    check_problem(problem, {.frames = 2});
}

TEST_CASE("irfftn 9x20 with the real axis first, shifted") {
    FftProblem problem = rfftn({9, 20});
    problem.real_axis = 0;
    problem.shift = true;
    check_problem(inverse_of(problem), {.frames = 3});
}

TEST_CASE("ifft 20000 along the first axis") {
    FftProblem problem = inverse_of(fftn({20000, 3}));
    problem.axes[1].length = 0;
    check_problem(problem, {});
}

TEST_SUITE_END();

}  // namespace fftpipe::test
