#include "reference/check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "plan/shape.hpp"
#include "reference/store.hpp"

namespace fftpipe::reference {
namespace {

/// `count` of the numbers below `size`: the edges first, then seeded ones.
std::vector<std::uint64_t> sample_below(std::uint64_t size, std::uint64_t count, std::uint64_t seed) {
    count = std::min(count, size);
    std::set<std::uint64_t> chosen;
    for (const std::uint64_t edge : {std::uint64_t{0}, size - 1, size / 2, std::uint64_t{1}}) {
        if (chosen.size() < count) chosen.insert(edge);
    }
    for (std::uint64_t draw = 0; chosen.size() < count; ++draw) {
        chosen.insert(count == size ? draw : random_bits(seed, draw) % size);
    }
    return {chosen.begin(), chosen.end()};
}

struct Deviation {
    Real difference = 0;
    Real size = 0;
};

/// A logarithm's size allows for its own rounding, which grows with it, beside that of its argument.
Deviation deviation_of(const StoreStage& store, const Expected& exact, Complex found) {
    const Real value = exact.value.real();
    if (store.logarithm && store.pooling != Pooling::sum) {
        const Real exponent = value / store.logarithm->factor;
        const Real linear = std::exp(exponent);
        return {std::abs(std::exp(found.real() / store.logarithm->factor) - linear),
                linear * std::hypot(Real{1}, exponent)};
    }
    if (store.value == Value::phase) {
        const Real angle = std::remainder(found.real() - value, 2 * std::numbers::pi_v<Real>);
        return {exact.weight * std::abs(angle), exact.weight * std::hypot(Real{1}, value)};
    }
    return {exact.weight * std::abs(found - exact.value), exact.weight * std::abs(exact.value)};
}

class ErrorSum {
public:
    /// Whether this value is the worst so far.
    bool add(Deviation deviation, Complex found) {
        if (!std::isfinite(std::abs(found))) deviation.difference = HUGE_VALL;
        differences_ += deviation.difference * deviation.difference;
        sizes_ += deviation.size * deviation.size;
        if (deviation.difference <= largest_) return false;
        largest_ = deviation.difference;
        return true;
    }

    double relative() const {
        return differences_ == 0 ? 0 : static_cast<double>(std::sqrt(differences_ / sizes_));
    }

private:
    Real differences_ = 0;
    Real sizes_ = 0;
    Real largest_ = 0;
};

}  // namespace

Discrepancy compare(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input,
                    std::span<const std::byte> output, const Sampling& sampling) {
    if (input.size() < input_bytes(problem, rows) || output.size() < output_bytes(problem, rows)) {
        throw Error("a buffer is too short for the rows to check");
    }
    const ExactOutput exact(problem, rows, input);
    const Numbers numbers{output, problem.store.scalar};
    const bool complex = has_complex_output(problem);
    const std::uint64_t width = output_shape(problem).back();

    // Setting a value up costs about as much as this many terms, which matters on short rows.
    constexpr std::uint64_t overhead = 1024;
    const std::uint64_t values = std::max(sampling.terms / (exact.terms() + overhead), sampling.least_values);
    const std::vector<std::uint64_t> chosen_rows = sample_below(
        exact.frames() * rows.channels, std::max<std::uint64_t>(values / exact.width(0), 2), sampling.seed);

    Discrepancy result;
    ErrorSum sum;
    for (const std::uint64_t row : chosen_rows) {
        const std::uint64_t frame = row / rows.channels;
        const auto channel = static_cast<std::uint32_t>(row % rows.channels);
        const std::vector<std::uint64_t> positions =
            sample_below(exact.width(frame), ceil_div(values, chosen_rows.size()), sampling.seed + row + 1);
        const std::vector<Expected> expected = exact.values(frame, channel, positions);
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const std::uint64_t index = exact.index_of(frame, channel, positions[i]);
            const std::complex<double> found(complex ? complex_at(numbers, problem.store.layout, width, index)
                                                     : numbers[index]);
            if (sum.add(deviation_of(problem.store, expected[i], found), found)) {
                const std::complex<double> value(expected[i].value);
                result.worst = {
                    frame, channel, positions[i], {value.real(), value.imag()}, {found.real(), found.imag()}};
            }
        }
    }
    result.relative_error = sum.relative();
    return result;
}

double accuracy_bound(const FftProblem& problem) {
    const bool powers_of_two = std::ranges::all_of(
        problem.axes, [](const Axis& axis) { return axis.length == 0 || std::has_single_bit(axis.length); });
    const double single = powers_of_two && !problem.filter ? 4e-7 : 1e-6;
    const Scalar scalar = problem.store.scalar;
    const double bound = scalar == Scalar::f64 ? 3e-15 : scalar == Scalar::f16 ? 1e-3 : single;
    return problem.store.value == Value::power ? 2 * bound : bound;  // squaring doubles a relative error
}

}  // namespace fftpipe::reference
