// The reference judges the engine, so it is itself held to results that can be worked out on paper.
#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "problems.hpp"
#include "reference/check.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

using Doubles = std::vector<double>;

double error_of(const FftProblem& problem, const Doubles& input, const Doubles& output,
                const Rows& rows = {}) {
    return reference::compare(stored_as(Scalar::f64, problem), rows, bytes_of(input), bytes_of(output))
        .relative_error;
}

bool gives(const FftProblem& problem, const Doubles& input, const Doubles& output, const Rows& rows = {}) {
    return error_of(problem, input, output, rows) < 1e-15;
}

TEST_CASE("the reference follows NumPy's signs, norms, shifts and lengths") {
    CHECK(gives(fft(4), {1, 0, 2, 0, 3, 0, 4, 0}, {10, 0, -2, 2, -2, 0, -2, -2}));
    CHECK(gives(ifft(4), {10, 0, -2, 2, -2, 0, -2, -2}, {1, 0, 2, 0, 3, 0, 4, 0}));
    CHECK(gives(rfft(4), {1, 2, 3, 4}, {10, 0, -2, 2, -2, 0}));
    CHECK(gives(irfft(4), {10, 7, -2, 2, -2, 7}, {1, 2, 3, 4}));
    CHECK(gives(irfft(3), {6, 0, -1.5, std::sqrt(0.75)}, {1, 2, 3}));
    CHECK(gives(rfftn({2, 2}), {1, 2, 3, 4}, {10, 0, -2, 0, -4, 0, 0, 0}));

    FftProblem shifted = fft(3);
    shifted.shift = true;
    CHECK(gives(shifted, {1, 0, 1, 0, 1, 0}, {0, 0, 3, 0, 0, 0}));
    CHECK(gives(inverse_of(shifted), {0, 0, 3, 0, 0, 0}, {1, 0, 1, 0, 1, 0}));

    FftProblem cropped = rfft(2);
    cropped.axes[0].input_size = 3;
    cropped.norm = Norm::forward;
    CHECK(gives(cropped, {1, 3, 100}, {2, 0, -1, 0}));

    FftProblem columns = fftn({2, 2});
    columns.axes[1].length = 0;
    columns.load.complex = false;
    CHECK(gives(columns, {1, 2, 3, 4}, {4, 0, 6, 0, -2, 0, -2, 0}));
}

TEST_CASE("the reference applies the load and store stages") {
    FftProblem blocks = fft(2);
    blocks.load.layout = blocks.store.layout = Layout::block;
    CHECK(gives(blocks, {1, 2, 10, 20}, {3, -1, 30, -10}));

    FftProblem frame = rfft(2);
    frame.load.remove_mean = true;
    frame.load.preemphasis = 0.5;
    frame.window = {2, 4};
    CHECK(gives(frame, {1, 3}, {5, 0, -7, 0}));

    FftProblem bands = rfft(4);
    bands.store = {
        .value = Value::power, .bands = {{1, {1, 0.5}}, {}}, .logarithm = Logarithm{.floor = 0.01}};
    CHECK(gives(bands, {1, 2, 3, 4}, {10, -20}));

    FftProblem phase = rfft(4);
    phase.store.value = Value::phase;
    CHECK(gives(phase, {1, 2, 3, 4}, {0, 0.75 * std::numbers::pi, -std::numbers::pi}));
}

TEST_CASE("the reference frames, pools and overlap-adds") {
    const Rows stereo{.frames = 3, .channels = 2, .hop = 1, .channel_stride = 4, .pool = 2};
    FftProblem pooled = rfft(1);
    pooled.store = {.value = Value::magnitude, .pooling = Pooling::sum};
    CHECK(gives(pooled, {1, 2, 3, 0, -10, 20, 30}, {3, 30, 3, 30}, stereo));
    pooled.store.pooling = Pooling::max;
    CHECK(gives(pooled, {1, 2, 3, 0, -10, 20, 30}, {2, 20, 3, 30}, stereo));

    FftProblem added = irfft(2);
    added.window = {1, 2};
    added.store.overlap_hop = 1;
    CHECK(gives(added, {5, 0, -3, 0, 8, 0, -4, 0}, {1, 2, 3}, {.frames = 2}));
}

TEST_CASE("a wrong value is measured and located") {
    CHECK(error_of(rfft(2), {3.5, -0.5}, {3, 0, 4, 0.5}) == doctest::Approx(0.1));
    CHECK(std::isinf(error_of(rfft(2), {3.5, -0.5}, {3, 0, NAN, 0})));

    constexpr std::uint64_t length = 1 << 16;
    const FftProblem problem = stored_as(Scalar::f64, rfft(length));
    Doubles impulses(3 * length);
    Doubles flat(3 * (length + 2));
    for (std::uint64_t row = 0; row < 3; ++row) impulses[row * length] = 1;
    for (std::uint64_t index = 0; index + 2 < flat.size(); index += 2) flat[index] = 1;
    const auto result =
        reference::compare(problem, {.frames = 3}, bytes_of(impulses), bytes_of(flat), {.terms = 0});
    CHECK(result.relative_error > 0.1);
    CHECK(result.worst.frame == 2);
    CHECK(result.worst.position == length / 2);
}

TEST_CASE("random input is centred and within full scale in every type") {
    for (const Scalar scalar : {Scalar::s16, Scalar::f16, Scalar::f32, Scalar::f64}) {
        const std::vector<std::byte> input = reference::random_input(stored_as(scalar, fft(5000)), {}, 1);
        const reference::Numbers numbers{input, scalar};
        double sum = 0;
        double peak = 0;
        for (std::uint64_t index = 0; index < numbers.size(); ++index) {
            sum += numbers[index];
            peak = std::max(peak, std::abs(numbers[index]));
        }
        CHECK(std::abs(sum) < 200);
        CHECK((peak > 0.99 && peak <= 1));
    }
}

}  // namespace
}  // namespace fftpipe::test
