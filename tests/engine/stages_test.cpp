// The load and store stages, fused into one tile and around rows that are longer.
#include <doctest/doctest.h>

#include <cmath>

#include "engine/harness.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {

TEST_SUITE_BEGIN("stages");

TEST_CASE("stft 2048 with hop 512, three channels") {
    check_problem(stft(2048), {.frames = 11, .channels = 3, .hop = 512, .channel_stride = 7171});
}

TEST_CASE("stft 400 with an odd hop, 80 log bands") {
    FftProblem problem = stft(400, Value::power);
    problem.store.bands = widening_bands(80, 201);
    problem.store.logarithm = Logarithm{};
    check_problem(problem, {.frames = 37, .hop = 161});
}

TEST_CASE("stft 128 with gaps between frames, decibels with a high floor, to f16") {
    FftProblem problem = stft(128, Value::power);
    problem.store.logarithm = Logarithm{.floor = 8};
    problem.store.scalar = Scalar::f16;
    check_problem(problem, {.frames = 19, .hop = 200});
}

TEST_CASE("offsets under a magnitude's root and under the logarithm, within a tile and beyond") {
    for (const std::uint64_t length : {1024, 65536}) {
        FftProblem problem = stft(length, Value::magnitude);
        problem.store.power_offset = static_cast<double>(length) / 10;
        problem.store.logarithm = Logarithm{.factor = 1, .offset = 40};
        if (length > 1024) problem.store.bands = widening_bands(20, 1000);
        check_problem(problem, {.frames = 3, .hop = 256});
    }
}

TEST_CASE("complex s16 stft 100, shifted, maximum magnitude in pools") {
    FftProblem problem = fft(100);
    problem.window = tilted_window(100);
    problem.shift = true;
    problem.load.scalar = Scalar::s16;
    problem.store = {.value = Value::magnitude, .pooling = Pooling::max};
    in_both_schedules(problem, [](const FftProblem& scheduled) {
        for (const std::uint64_t pool : {1, 7, 100}) {
            INFO("pools of ", pool);
            check_accuracy(scheduled,
                           {.frames = 45, .channels = 2, .hop = 25, .channel_stride = 1200, .pool = pool});
        }
    });
}

TEST_CASE("powers in pools, where a transform fills the lanes and where it does not") {
    FftProblem powers = fft(1);
    powers.shift = true;
    powers.store = {.value = Value::power, .pooling = Pooling::sum};
    in_both_schedules(powers, [](FftProblem problem) {
        for (const std::uint64_t length : {512, 1001}) {
            problem.axes = {{length, length}};
            check_accuracy(problem,
                           {.frames = 11, .channels = 2, .hop = 333, .channel_stride = 5000, .pool = 4});
        }
    });
}

TEST_CASE("stft 45, phase, from f32 to f64") {
    FftProblem problem = stft(45, Value::phase);
    problem.store.scalar = Scalar::f64;
    check_problem(problem, {.frames = 19, .hop = 11});
}

TEST_CASE("stft 97, maximum of log bands below 0 dB") {
    FftProblem problem = stft(97, Value::power);
    problem.store.gain = 0.01;
    problem.store.bands = widening_bands(10, 49);
    problem.store.logarithm = Logarithm{};
    problem.store.pooling = Pooling::max;
    check_problem(problem, {.frames = 21, .hop = 40, .pool = 4});
}

TEST_CASE("stft 65536 with mean removal and pre-emphasis, power summed in pools") {
    FftProblem problem = stft(65536, Value::power);
    problem.load.remove_mean = true;
    problem.load.preemphasis = 0.5;
    problem.store.pooling = Pooling::sum;
    check_problem(problem, {.frames = 3, .hop = 30001, .pool = 2});
}

TEST_CASE("stft 65536, 4000 bands of magnitude") {
    FftProblem problem = stft(65536, Value::magnitude);
    problem.store.bands = widening_bands(4000, 32769);
    check_problem(problem, {.frames = 2, .hop = 16384});
}

TEST_CASE("istft 400 with a hop that does not divide it") {
    in_both_schedules(istft(400, 160), [](const FftProblem& problem) {
        for (const std::uint64_t frames : {1, 2, 150})
            check_accuracy(problem, {.frames = frames, .channels = 3});
    });
}

TEST_CASE("complex istft 33, shifted, with no window") {
    FftProblem problem = ifft(33);
    problem.shift = true;
    problem.store.overlap_hop = 10;
    check_problem(problem, {.frames = 19, .channels = 2});
}

TEST_CASE("a fused istft with no scale") {
    FftProblem problem = istft(256, 64);
    problem.norm = Norm::none;
    check_problem(problem, {.frames = 7});
}

TEST_CASE("f32 blocks, transformed in f64 along the slower axis") {
    FftProblem problem = fftn({6, 10});
    problem.load.layout = Layout::block;
    problem.store.scalar = Scalar::f64;
    check_problem(problem, {.frames = 3});
}

TEST_CASE("istft 65536") {
    check_problem(istft(65536, 16384), {.frames = 5});
}

TEST_CASE("what overflows f16 becomes infinite") {
    FftProblem loud = rfft(4);
    loud.store.scalar = Scalar::f16;
    in_both_schedules(loud, [](const FftProblem& problem) {
        const std::vector<float> input{30000, 20000, 30000, 20000};
        const std::vector<std::byte> output = execute(*engine_device().prepare(problem), {}, bytes_of(input));
        const reference::Numbers parts{output, Scalar::f16};
        CHECK(std::isinf(parts[0]));
        CHECK(parts[4] == 20000);
    });
}

TEST_CASE("an overflow outlasts the bands, the floor, the logarithm and the maximum") {
    FftProblem pooled = rfft(64);
    pooled.store = {.value = Value::power, .logarithm = Logarithm{}, .pooling = Pooling::max};
    in_both_schedules(pooled, [](FftProblem problem) {
        for (const bool bands : {false, true}) {
            if (bands) problem.store.bands = {{0, {1, 1, 1}}, {20, {0.5, 0.5}}};
            const auto transform = engine_device().prepare(problem);
            for (const float sample : {-3.4e38F, 1e30F, HUGE_VALF, NAN, -NAN}) {
                // The middle one of three frames.
                std::vector<float> input(3 * 64, 1);
                input[70] = input[71] = sample;
                const std::vector<float> output =
                    numbers_of<float>(execute(*transform, {.frames = 3, .pool = 3}, bytes_of(input)));
                INFO("a sample of ", sample, bands ? ", in bands" : "");
                CHECK(!std::isfinite(output[0]));
                CHECK(!std::isfinite(output[1]));
            }
        }
    });
}

TEST_CASE("magnitudes whose squares the precision cannot hold") {
    const auto check_gains = [](Scalar scalar, const std::vector<double>& gains) {
        FftProblem magnitudes = stored_as(scalar, stft(64, Value::magnitude));
        in_both_schedules(magnitudes, [&](FftProblem problem) {
            for (const double gain : gains) {
                CAPTURE(gain);
                problem.store.gain = gain;
                check_accuracy(problem, {.frames = 3});
            }
        });
    };
    SUBCASE("f32") {
        check_gains(Scalar::f32, {1e-30, 1e-25, 1e-19, 1e19, 1e25, 1e36});
    }
    SUBCASE("f64") {
        check_gains(Scalar::f64, {1e-290, 1e-200, 1e-154, 1e154, 1e200, 1e300});
    }
}

TEST_SUITE_END();

}  // namespace fftpipe::test
