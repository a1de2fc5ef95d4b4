// Seeded mixtures of every option, on short rows, where the ends of vectors and tiles matter most.
#include <doctest/doctest.h>

#include <array>

#include "engine/harness.hpp"
#include "plan/shape.hpp"

namespace fftpipe::test {
namespace {

FftProblem draw_transform(Dice& dice) {
    const std::uint64_t rank = dice.one_in(3) ? dice.from(2, 3) : 1;
    FftProblem problem;
    problem.direction = dice.one_in(3) ? Direction::inverse : Direction::forward;
    const std::size_t certain = dice.from(0, rank - 1);
    if (dice.one_in(2)) problem.real_axis = certain;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::uint64_t length = dice.from(1, rank > 1 || dice.one_in(2) ? 20 : 700);
        const bool half = axis == problem.real_axis && problem.direction == Direction::inverse;
        const std::uint64_t size = dice.one_in(3) ? dice.from(1, 2 * length) : half ? length / 2 + 1 : length;
        problem.axes.push_back({size, axis == certain || dice.one_in(2) ? length : 0});
    }
    problem.load.complex = problem.real_axis ? problem.direction == Direction::inverse : !dice.one_in(3);
    problem.load.scalar =
        std::array{Scalar::s16, Scalar::f16, Scalar::f32, Scalar::s8, Scalar::u8}[dice.from(0, 4)];
    problem.store.scalar = dice.one_in(4) ? Scalar::f64 : Scalar::f32;
    if (dice.one_in(4)) problem.load.layout = Layout::block;
    if (dice.one_in(4)) problem.store.layout = Layout::block;
    problem.norm = static_cast<Norm>(dice.from(0, 3));
    problem.shift = dice.one_in(3);
    problem.one_off = dice.one_in(4);
    return problem;
}

void add_frame_steps(FftProblem& problem, Rows& rows, Dice& dice) {
    const Axis axis = problem.axes.front();
    if (problem.direction == Direction::inverse) {
        problem.window = tilted_window(axis.length);
        problem.store.overlap_hop = dice.from(1, axis.length);
        problem.store.layout = Layout::interleaved;
        return;
    }
    problem.window = tilted_window(axis.input_size);
    problem.load.remove_mean = axis.input_size > 4 && axis.input_size <= axis.length && dice.one_in(3);
    problem.load.preemphasis = dice.one_in(4) ? 0.5 : 0;
    if (!problem.load.complex || problem.load.layout == Layout::interleaved) {
        rows.hop = dice.from(1, axis.input_size);
        rows.channel_stride = rows.frames * rows.hop + axis.input_size;
    }
    if (dice.one_in(3)) return;
    problem.store.value = dice.one_in(2) ? Value::magnitude : Value::power;
    const std::uint64_t bins = output_shape(problem).front();
    if (!problem.shift && bins > 3 && dice.one_in(2))
        problem.store.bands = widening_bands(dice.from(3, 40), bins);
    problem.store.pooling = static_cast<Pooling>(dice.from(0, 2));
    rows.pool = dice.from(1, 4);
}

void check_seeds(std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        FftProblem problem = draw_transform(dice);
        Rows rows{.frames = dice.from(3, 19), .channels = static_cast<std::uint32_t>(dice.from(1, 3))};
        if (problem.axes.size() == 1 && dice.one_in(2)) add_frame_steps(problem, rows, dice);
        problem.schedule = seed % 3 == 0 ? Schedule::group : Schedule::serial;
        check_accuracy(problem, rows);
    }
}

}  // namespace

TEST_CASE("a few seeded combinations of options" * doctest::test_suite("properties")) {
    check_seeds(0, 12);
}

TEST_CASE("many seeded combinations of options" * doctest::test_suite("exhaustive") * doctest::skip()) {
    check_seeds(12, 300);
}

}  // namespace fftpipe::test
