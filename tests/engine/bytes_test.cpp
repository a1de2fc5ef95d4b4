// 8-bit input, and the padding that it cannot hold.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "engine/harness.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

constexpr LoadStage radio{.scalar = Scalar::u8, .zero = 127.5};

FftProblem radio_frames(std::uint64_t length) {
    FftProblem problem = fft(length);
    problem.window = tilted_window(length);
    problem.shift = true;
    problem.load = radio;
    return problem;
}

}  // namespace

TEST_SUITE_BEGIN("bytes");

TEST_CASE("padded cu8 gives the numbers of the same signal in s16") {
    FftProblem pooled = radio_frames(2048);
    pooled.store = {.value = Value::power, .pooling = Pooling::max};
    in_both_schedules(pooled, [](FftProblem problem) {
        const Rows rows{.frames = 9,
                        .channels = 2,
                        .hop = 512,
                        .channel_stride = 6145,
                        .pool = 2,
                        .signal_begin = 1021,
                        .signal_end = 5003};
        const std::vector<std::byte> bytes = reference::random_input(problem, rows, 1);
        std::vector<std::int16_t> shorts(bytes.size());
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            const std::uint64_t sample = i / 2 % rows.channel_stride;
            if (sample >= rows.signal_begin && sample < rows.signal_end)
                shorts[i] = static_cast<std::int16_t>(256 * std::to_integer<int>(bytes[i]) - 32640);
        }
        const auto found = numbers_of<float>(execute(*engine_device().prepare(problem), rows, bytes));
        problem.load = {.scalar = Scalar::s16};
        const auto wanted =
            numbers_of<float>(execute(*engine_device().prepare(problem), rows, bytes_of(shorts)));
        double worst = 0;
        for (std::size_t i = 0; i < found.size(); ++i)
            worst = std::max<double>(worst, std::abs(found[i] - wanted[i]));
        // A compiler may fuse other products in each of the two programs.
        CHECK(worst <= 1e-6 * std::ranges::max(wanted));
    });
}

TEST_CASE("real u8 at an odd hop, with odd padding, mean removal and pre-emphasis") {
    FftProblem problem = stft(200);
    problem.load = {.scalar = Scalar::u8, .complex = false, .remove_mean = true, .preemphasis = 0.9};
    check_problem(problem, {.frames = 11, .hop = 51, .signal_begin = 99, .signal_end = 601});
}

TEST_CASE("padded cu8 through outer passes, with a frame that is all padding") {
    check_problem(radio_frames(1 << 17),
                  {.frames = 3, .hop = 70001, .signal_begin = 50001, .signal_end = 140000});
}

TEST_CASE("cs8 in f64") {
    FftProblem problem = radio_frames(96);
    problem.load = {.scalar = Scalar::s8};
    problem.store.scalar = Scalar::f64;
    check_problem(problem, {.frames = 7, .hop = 33});
}

TEST_SUITE_END();

}  // namespace fftpipe::test
