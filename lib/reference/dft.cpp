#include "reference/dft.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/arithmetic.hpp"
#include "plan/shape.hpp"
#include "reference/impulses.hpp"

namespace fftpipe::reference {
namespace {

std::uint64_t square_root_above(std::uint64_t value) {
    return static_cast<std::uint64_t>(std::sqrt(static_cast<double>(value))) + 1;
}

bool is_shifted(const FftProblem& problem, std::size_t axis, Direction direction) {
    return problem.shift && problem.direction == direction && problem.axes[axis].length != 0 &&
           problem.real_axis != axis;
}

bool has_real_result(const FftProblem& problem) {
    return problem.real_axis && problem.direction == Direction::inverse;
}

/// The input values along an axis that the transform uses. Padding adds nothing to a sum.
std::uint64_t used_size(const FftProblem& problem, std::size_t index) {
    const Axis& axis = problem.axes[index];
    if (axis.length == 0) return axis.input_size;
    const bool half_spectrum = has_real_result(problem) && problem.real_axis == index;
    return std::min(axis.input_size, half_spectrum ? axis.length / 2 + 1 : axis.length);
}

std::uint64_t stride_of(const std::vector<std::uint64_t>& shape, std::size_t axis) {
    return product(std::vector(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()));
}

}  // namespace

Roots::Roots(std::uint64_t order, Direction direction) : order_(order) {
    const Real turn = (direction == Direction::forward ? -2 : 2) * std::numbers::pi_v<Real> / order;
    const std::uint64_t size = square_root_above(order);
    for (std::uint64_t power = 0; power < size; ++power) {
        low_.push_back(std::polar(Real{1}, turn * power));
        high_.push_back(std::polar(Real{1}, turn * (power * size)));
    }
}

Complex Roots::operator[](std::uint64_t power) const {
    power %= order_;
    return high_[power / low_.size()] * low_[power % low_.size()];
}

/// root^(bin * j) along one axis, as coarse[j / fine.size()] * fine[j % fine.size()].
struct RowDft::Wave {
    std::uint64_t bin = 0;
    std::uint64_t size = 0;
    std::uint64_t stride = 0;
    std::vector<Complex> fine;
    std::vector<Complex> coarse;

    /// The sum of term(j) times the wave.
    template <typename Term>
    Complex correlate(Term term) const {
        Complex total = 0;
        for (std::uint64_t start = 0; start < size; start += fine.size()) {
            const std::uint64_t count = std::min<std::uint64_t>(fine.size(), size - start);
            Real re = 0;
            Real im = 0;
            for (std::uint64_t j = 0; j < count; ++j) {
                const auto value = term(start + j);
                re += value.real() * fine[j].real() - value.imag() * fine[j].imag();
                im += value.real() * fine[j].imag() + value.imag() * fine[j].real();
            }
            total += coarse[start / fine.size()] * Complex(re, im);
        }
        return total;
    }
};

RowDft::RowDft(const FftProblem& problem, const StoredRow& row) : problem_(problem) {
    for (const Axis& axis : problem.axes) {
        shape_.push_back(axis.input_size);
        roots_.emplace_back(std::max<std::uint64_t>(axis.length, 1), problem.direction);
    }
    const std::uint64_t size = product(shape_);
    if (const auto impulses = loaded_impulses(problem, row.numbers())) {
        impulses_ = fitted(*impulses);
        return;
    }
    values_.reserve(size);
    for (std::uint64_t index = 0; index < size; ++index) values_.emplace_back(row[index]);
    apply_frame_steps();
    fit_to_lengths();
    if (has_real_result(problem)) count_mirrored_bins();
}

void RowDft::apply_frame_steps() {
    if (problem_.load.remove_mean) {
        const Complex total = std::accumulate(values_.begin(), values_.end(), Complex{},
                                              [](Complex sum, Complex value) { return sum + value; });
        for (auto& value : values_) value -= total / static_cast<Real>(values_.size());
    }
    if (const double emphasis = problem_.load.preemphasis; emphasis != 0) {
        for (std::size_t j = values_.size(); j-- > 0;) values_[j] -= emphasis * values_[j == 0 ? 0 : j - 1];
    }
    if (problem_.direction == Direction::forward) {
        for (std::size_t j = 0; j < problem_.window.size(); ++j) values_[j] *= problem_.window[j];
    }
}

/// Along each axis: x = ifftshift(x) where asked for, then x[:used_size].
void RowDft::fit_to_lengths() {
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
        const std::uint64_t size = shape_[axis];
        const std::uint64_t used = used_size(problem_, axis);
        const std::uint64_t rotation = is_shifted(problem_, axis, Direction::inverse) ? size / 2 : 0;
        if (used == size && rotation == 0) continue;
        const std::uint64_t stride = stride_of(shape_, axis);
        std::vector<std::complex<double>> fitted(values_.size() / size * used);
        for (std::uint64_t line = 0; line < fitted.size() / stride; ++line) {
            const std::uint64_t source = line / used * size + (line % used + rotation) % size;
            std::copy_n(&values_[source * stride], stride, &fitted[line * stride]);
        }
        values_ = std::move(fitted);
        shape_[axis] = used;
    }
}

/// A bin of a half spectrum also stands for its conjugate, which doubles its share of the real result.
void RowDft::count_mirrored_bins() {
    const std::size_t axis = problem_.real_axis.value_or(0);
    const std::uint64_t stride = stride_of(shape_, axis);
    for (std::uint64_t index = 0; index < values_.size(); ++index) {
        const std::uint64_t bin = index / stride % shape_[axis];
        if (bin != 0 && 2 * bin != problem_.axes[axis].length) values_[index] *= 2;
    }
}

/// As the two steps above, for impulses.
std::vector<RowDft::Impulse> RowDft::fitted(const std::map<std::uint64_t, Complex>& impulses) const {
    std::vector<Impulse> result;
    for (const auto& [index, value] : impulses) {
        Impulse& impulse = result.emplace_back(Impulse{{}, value});
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            const std::uint64_t size = shape_[axis];
            const std::uint64_t rotation = is_shifted(problem_, axis, Direction::inverse) ? size / 2 : 0;
            const std::uint64_t place = (index / stride_of(shape_, axis) + size - rotation) % size;
            const bool mirrored = has_real_result(problem_) && problem_.real_axis == axis && place != 0 &&
                                  2 * place != problem_.axes[axis].length;
            impulse.value *= place >= used_size(problem_, axis) ? 0 : mirrored ? 2 : 1;
            impulse.place.push_back(place);
        }
    }
    return result;
}

Complex RowDft::sum_of(const std::vector<Impulse>& impulses, const std::vector<Wave>& waves) const {
    Complex total = 0;
    for (const Impulse& impulse : impulses) {
        Complex term = impulse.value;
        for (std::size_t axis = 0; axis < waves.size(); ++axis) {
            const std::uint64_t bin = waves[axis].bin;
            const std::uint64_t place = impulse.place[axis];
            term *=
                problem_.axes[axis].length != 0 ? roots_[axis][bin * place] : Complex(bin == place ? 1 : 0);
        }
        total += term;
    }
    return total;
}

RowDft::Wave RowDft::wave_of(std::size_t axis, std::uint64_t bin) const {
    Wave wave{.bin = bin, .size = shape_[axis], .stride = stride_of(shape_, axis)};
    if (problem_.axes[axis].length == 0 || impulses_) return wave;
    const std::uint64_t width = square_root_above(wave.size);
    for (std::uint64_t j = 0; j < width; ++j) {
        wave.fine.push_back(roots_[axis][bin * j]);
        wave.coarse.push_back(roots_[axis][bin * j * width]);
    }
    return wave;
}

Complex RowDft::sum_from(std::size_t axis, std::uint64_t offset, const std::vector<Wave>& waves) const {
    if (axis == waves.size()) return values_[offset];
    const Wave& wave = waves[axis];
    if (problem_.axes[axis].length == 0) return sum_from(axis + 1, offset + wave.bin * wave.stride, waves);
    if (axis + 1 == waves.size()) return wave.correlate([&](std::uint64_t j) { return values_[offset + j]; });
    return wave.correlate(
        [&](std::uint64_t j) { return sum_from(axis + 1, offset + j * wave.stride, waves); });
}

Complex RowDft::operator[](std::uint64_t position) const {
    if (const std::uint64_t size = problem_.axes.front().length / problem_.split; problem_.split > 1)
        position = position % size * problem_.split + position / size;
    std::vector<Wave> waves(shape_.size());
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
        const std::uint64_t length = problem_.axes[axis].length;
        const bool half_spectrum = problem_.real_axis == axis && problem_.direction == Direction::forward;
        const std::uint64_t size = length == 0 ? shape_[axis] : half_spectrum ? length / 2 + 1 : length;
        const std::uint64_t rotation = is_shifted(problem_, axis, Direction::forward) ? size - size / 2 : 0;
        waves[axis] = wave_of(axis, (position % size + rotation) % size);
        position /= size;
    }
    const Complex sum = impulses_ ? sum_of(*impulses_, waves) : sum_from(0, 0, waves);
    const Complex value = sum * (Real{norm_factor(problem_)} * problem_.store.gain);
    return has_real_result(problem_) ? value.real() : value;
}

std::uint64_t RowDft::terms(const FftProblem& problem) {
    std::uint64_t count = 1;
    for (std::size_t axis = 0; axis < problem.axes.size(); ++axis) {
        if (problem.axes[axis].length != 0) count *= used_size(problem, axis);
    }
    return count;
}

}  // namespace fftpipe::reference
