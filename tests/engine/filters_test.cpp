// Overlap-save and cross spectra, against their direct sums.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/harness.hpp"
#include "plan/blocks.hpp"
#include "plan/shape.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

constexpr reference::Sampling quick_sampling{.terms = 1 << 22};

LoadStage draw_signal(Dice& dice) {
    return {.scalar = static_cast<Scalar>(dice.from(0, 5)), .complex = dice.one_in(3), .zero = 127.5};
}

void draw_padding(Rows& rows, Dice& dice) {
    rows.signal_begin = dice.from(0, rows.hop / 2);
    rows.signal_end = rows.frames * rows.hop - dice.from(0, rows.hop / 2);
}

void check_seeded_filter(std::uint64_t seed) {
    Dice dice(seed);
    const auto channels = static_cast<std::uint32_t>(dice.from(1, 3));
    const std::uint64_t length =
        seeded_length(dice.one_in(2) ? LengthKind::smooth : LengthKind::power_of_two, dice.from(5, 17), seed);
    FftProblem problem = filtering({.taps = dice.from(1, length / 2),
                                    .complex = dice.one_in(3),
                                    .count = dice.one_in(2) ? channels : 1,
                                    .decimation = dice.one_in(3) ? dice.from(2, length / 4) : 1,
                                    .length = length},
                                   draw_signal(dice));
    problem.store.gain = 0.75;
    if (has_complex_output(problem) && dice.one_in(3)) problem.store.value = Value::magnitude;
    Rows rows = blocks(problem, dice.from(2, 5), channels);
    if (dice.one_in(3)) rows.channel_stride = 0;
    draw_padding(rows, dice);
    problem.schedule = seed % 3 == 0 ? Schedule::group : Schedule::serial;
    if (problem.store.scalar != Scalar::f64 || engine_device().info().limits.f64)
        check_accuracy(problem, rows, quick_sampling);
}

void check_seeded_cross_spectra(std::uint64_t seed) {
    Dice dice(seed);
    const std::uint64_t length = dice.one_in(2) ? dice.from(4, 700) : std::uint64_t{1} << dice.from(4, 13);
    const LoadStage load = draw_signal(dice);
    FftProblem problem = cross_spectra(load.complex ? fft(length) : rfft(length));
    problem.window = tilted_window(length);
    problem.shift = load.complex;
    problem.load = load;
    problem.load.remove_mean = dice.one_in(3);
    if (load.scalar == Scalar::f64) problem.store.scalar = Scalar::f64;
    Rows rows{.frames = dice.from(3, 20),
              .channels = static_cast<std::uint32_t>(dice.from(1, 3)),
              .hop = dice.from(length / 4, length),
              .pool = dice.from(1, 8)};
    const std::uint64_t plane = rows.frames * rows.hop + length;
    rows.channel_stride = dice.one_in(2) ? plane : 0;
    rows.partner_offset = rows.channels * plane;
    rows.partner_stride = dice.one_in(3) ? 0 : plane;
    draw_padding(rows, dice);
    problem.schedule = seed % 2 == 0 ? Schedule::group : Schedule::serial;
    if (problem.store.scalar != Scalar::f64 || engine_device().info().limits.f64)
        check_accuracy(problem, rows, quick_sampling);
}

void check_filter_seeds(std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        CAPTURE(seed);
        check_seeded_filter(seed);
        if (seed % 3 != 2) check_seeded_cross_spectra(seed);
    }
}

}  // namespace

TEST_SUITE_BEGIN("filters");

TEST_CASE("a short filter by hand") {
    FftProblem short_filter{
        .load = {.complex = false},
        .filter = Filter{std::make_shared<const std::vector<double>>(std::vector{1.0, 10.0, 100.0})}};
    choose_blocks(short_filter, 16);
    in_both_schedules(short_filter, [](const FftProblem& problem) {
        REQUIRE(block_hop(problem) == 28);
        // Two zeros before the signal. Its two impulses lie on both sides of the cut between the block's
        // halves.
        std::vector<float> signal(problem.axes.front().input_size);
        signal[2 + 13] = 1;
        signal[2 + 14] = 2;
        const auto found = numbers_of<float>(
            execute(*engine_device().prepare(problem), blocks(problem, 1), bytes_of(signal)));
        std::vector<float> wanted(28);
        std::ranges::copy(std::array{1.0F, 12.0F, 120.0F, 200.0F}, &wanted[13]);
        REQUIRE(found.size() == wanted.size());
        for (std::size_t i = 0; i < found.size(); ++i) CHECK(std::abs(found[i] - wanted[i]) < 1e-4);
    });
}

TEST_CASE("a room of 70001 taps for each of two channels") {
    const FftProblem problem =
        filtering({.taps = 70001, .count = 2}, {.scalar = Scalar::s16, .complex = false});
    check_problem(problem, blocks(problem, 2, 2));
}

TEST_CASE("the bytes of a filtered signal do not depend on the blocks in a launch") {
    in_both_schedules(filtering({.taps = 257}), [](const FftProblem& problem) {
        const auto transform = engine_device().prepare(problem);
        Rows rows = blocks(problem, 5, 2);
        const std::vector<std::byte> input = reference::random_input(problem, rows, 5);
        const std::vector<std::byte> whole = execute(*transform, rows, input);
        CHECK(reference::compare(problem, rows, input, whole).relative_error <=
              reference::accuracy_bound(problem));
        rows.frames = 2;
        const std::vector<std::byte> end =
            execute(*transform, rows, std::span(input).subspan(3 * rows.hop * sizeof(float)));
        CHECK(std::ranges::equal(end, std::span(whole).last(end.size())));
    });
}

TEST_CASE("cross spectra of frames that are longer than a tile") {
    check_problem(cross_spectra(stft(1 << 18)),
                  {.frames = 3, .hop = 70001, .pool = 2, .partner_offset = 410000});
}

TEST_SUITE_END();

TEST_CASE("a few seeded filters and cross spectra" * doctest::test_suite("properties")) {
    check_filter_seeds(0, 6);
}

TEST_CASE("many seeded filters and cross spectra" * doctest::test_suite("exhaustive") * doctest::skip()) {
    check_filter_seeds(6, 120);
}

TEST_CASE("the longest filter" * doctest::test_suite("exhaustive") * doctest::skip()) {
    const FftProblem problem = filtering({.taps = max_taps});
    check_accuracy(problem, blocks(problem, 1));
}

}  // namespace fftpipe::test
