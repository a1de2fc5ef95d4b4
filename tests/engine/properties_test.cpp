// Laws that hold at every bin, so they also cover what the sampled reference skips on long rows.
#include <doctest/doctest.h>

#include <algorithm>
#include <complex>

#include "engine/harness.hpp"
#include "fftpipe/error.hpp"
#include "plan/shape.hpp"
#include "reference/dft.hpp"

namespace fftpipe::test {
namespace {

using Signal = std::vector<std::complex<float>>;

Signal noise_for(const FftProblem& problem, std::uint64_t seed) {
    return numbers_of<std::complex<float>>(reference::random_input(problem, {}, seed));
}

Signal transformed(const Transform& transform, const Signal& signal) {
    return numbers_of<std::complex<float>>(execute(transform, {}, bytes_of(signal)));
}

double energy_of(const Signal& signal) {
    double energy = 0;
    for (const std::complex<double> value : signal) energy += std::norm(value);
    return energy;
}

double relative_distance(Signal found, const Signal& expected) {
    for (std::size_t j = 0; j < found.size(); ++j) found[j] -= expected[j];
    return std::sqrt(energy_of(found) / energy_of(expected));
}

Signal delayed(Signal signal, std::uint64_t delay) {
    std::rotate(signal.begin(), signal.end() - static_cast<std::ptrdiff_t>(delay), signal.end());
    return signal;
}

/// What a delay does to a spectrum.
Signal phase_ramped(Signal spectrum, std::uint64_t delay) {
    const reference::Roots roots(spectrum.size(), Direction::forward);
    for (std::uint64_t bin = 0; bin < spectrum.size(); ++bin) {
        spectrum[bin] = reference::Complex(spectrum[bin]) * roots[bin * delay];
    }
    return spectrum;
}

Signal mixed(Signal first, const Signal& second) {
    for (std::size_t j = 0; j < first.size(); ++j) first[j] = 2.0F * first[j] - 0.5F * second[j];
    return first;
}

void check_laws(const FftProblem& problem) {
    INFO(name_of(problem, {}));
    const auto prepared = engine_device().prepare(problem);
    const Transform& transform = *prepared;
    const std::uint64_t length = problem.axes[0].length;
    const std::uint64_t delay = reference::random_bits(length, 0) % length;
    const double bound = reference::accuracy_bound(problem);
    const Signal x = noise_for(problem, 1);
    const Signal y = noise_for(problem, 2);
    const Signal spectrum = transformed(transform, x);

    Signal impulse(length);
    impulse[delay] = 1;
    const double impulse_error =
        relative_distance(transformed(transform, impulse), phase_ramped(Signal(length, 1), delay));
    const double linearity_error =
        relative_distance(transformed(transform, mixed(x, y)), mixed(spectrum, transformed(transform, y)));
    const double shift_error =
        relative_distance(transformed(transform, delayed(x, delay)), phase_ramped(spectrum, delay));
    const double parseval_error =
        std::abs(energy_of(spectrum) / energy_of(x) / static_cast<double>(length) - 1);
    CHECK(impulse_error <= bound);
    CHECK(linearity_error <= 2 * bound);
    CHECK(shift_error <= 2 * bound);
    CHECK(parseval_error <= 2 * bound);
}

/// Each row alone must give the bytes that it gives among others, even beside a row of NaN.
void check_rows_are_independent(const FftProblem& problem, std::uint64_t frames) {
    INFO(name_of(problem, {.frames = frames}));
    const auto prepared = engine_device().prepare(problem);
    const Transform& transform = *prepared;
    const std::size_t in = input_bytes(problem, {});
    const std::size_t out = output_bytes(problem, {});
    std::vector<std::byte> input = reference::random_input(problem, {.frames = frames}, 3);
    std::fill_n(&input[in], in, std::byte{0xff});
    const std::vector<std::byte> together = execute(transform, {.frames = frames}, input);
    for (const std::uint64_t row : {std::uint64_t{0}, std::uint64_t{2}, frames - 1}) {
        INFO("row ", row);
        const std::vector<std::byte> alone = execute(transform, {}, std::span(input).subspan(row * in, in));
        CHECK(std::ranges::equal(alone, std::span(together).subspan(row * out, out)));
    }
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("impulse, linearity, shift and Parseval at a seeded smooth length") {
    in_both_schedules(fft(seeded_length(LengthKind::smooth, 11, 1)), check_laws);
}

TEST_CASE("impulse, linearity, shift and Parseval at a seeded prime length") {
    in_both_schedules(fft(seeded_length(LengthKind::prime, 9, 2)), check_laws);
}

TEST_CASE("impulse, linearity, shift and Parseval at 2^20") {
    in_both_schedules(fft(1 << 20), check_laws);
}

TEST_CASE("impulse, linearity, shift and Parseval at 65537") {
    in_both_schedules(fft(65537), check_laws);
}

TEST_CASE("rows of fft 256 are independent") {
    in_both_schedules(fft(256), [](const FftProblem& problem) { check_rows_are_independent(problem, 301); });
}

TEST_CASE("rows of rfft 50 are independent") {
    in_both_schedules(rfft(50), [](const FftProblem& problem) { check_rows_are_independent(problem, 53); });
}

TEST_CASE("rows of stft 2048 are independent") {
    in_both_schedules(stft(2048), [](const FftProblem& problem) { check_rows_are_independent(problem, 35); });
}

TEST_CASE("rows of fft 65537 are independent") {
    in_both_schedules(fft(65537), [](const FftProblem& problem) { check_rows_are_independent(problem, 18); });
}

TEST_CASE("a row that cannot fit the device is refused") {
    CHECK_THROWS_AS(engine_device().prepare(fft(std::uint64_t{1} << 40)), Error);
    CHECK_THROWS_AS(engine_device().prepare(fft((std::uint64_t{1} << 36) + 31)), Error);
    CHECK_THROWS_AS(engine_device().prepare(fftn({1 << 14, 1 << 14, 1 << 14})), Error);
}

TEST_SUITE_END();

}  // namespace fftpipe::test
