#include "io/text/even_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fftpipe::text {
namespace {

std::vector<double> steps_of(std::span<const double> times) {
    std::vector<double> steps(times.size() - 1);
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = times[i + 1] - times[i];
    return steps;
}

/// The usual step, or a finer one if a tenth of the rows need it. `steps` are sorted.
double typical_step(const std::vector<double>& steps) {
    const double median = steps[steps.size() / 2];
    const double chosen = steps[steps.size() / 10] < 0.45 * median ? steps[steps.size() / 10] : median;
    const auto first = std::ranges::lower_bound(steps, 0.8 * chosen);
    const auto last = std::ranges::upper_bound(steps, 1.2 * chosen);
    return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

}  // namespace

std::optional<double> even_step(std::span<const double> times) {
    // The straight line of least squares, and how far the times stray from it.
    const auto count = static_cast<double>(times.size());
    const auto place = [&](std::size_t i) { return static_cast<double>(i) - (count - 1) / 2; };
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
    double step = 0;
    for (std::size_t i = 0; i < times.size(); ++i) step += place(i) * (times[i] - mean);
    step *= 12 / (count * (count * count - 1));
    double worst = 0;
    double squares = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const double stray = (times[i] - mean) / step - place(i);
        worst = std::max(worst, std::abs(stray));
        squares += stray * stray;
    }
    if (worst < 0.5 && std::sqrt(squares / count) < 0.07) return step;

    // Rounding leaves steps of two neighbouring multiples of the last digit. One or two long ones are gaps.
    const std::vector<double> steps = steps_of(times);
    const auto [least, greatest] = std::ranges::minmax(steps);
    const double digit = greatest - least;
    const auto is_common = [&](double size) {
        return std::ranges::count_if(steps, [&](double s) { return std::abs(s - size) < 0.01 * digit; }) > 2;
    };
    const bool is_rounded = std::abs(std::remainder(least, digit)) <= 0.05 * least &&
                            worst * step <= 0.6 * digit && is_common(least) && is_common(greatest);
    return is_rounded ? std::optional(step) : std::nullopt;
}

double rate_for(double step, double tolerance) {
    const double rate = 1 / step;
    return std::abs(rate - std::round(rate)) <= tolerance * rate ? std::round(rate) : rate;
}

EvenGrid::EvenGrid(std::vector<double> times, std::vector<double> values)
    : times_(std::move(times)), values_(std::move(values)), size_(times_.size()) {
    if (const auto step = even_step(times_)) {
        rate_ = rate_for(*step, 1e-6);
        return;
    }
    interpolates_ = true;
    spread_repeats();
    std::vector<double> steps = steps_of(times_);
    std::erase(steps, 0.0);
    std::ranges::sort(steps);
    const double finest = times_.back() / (most_growth * static_cast<double>(size_));
    const double step = typical_step(steps);
    is_mostly_gaps_ = step < finest && steps.back() > 50 * most_growth * finest;
    rate_ = rate_for(std::max(step, finest), 1e-4);
    size_ = static_cast<std::uint64_t>(times_.back() * rate_ + 1.01);
}

/// Where many rows share each tick of a clock, it was too coarse for them, and they fill the time to the
/// next.
void EvenGrid::spread_repeats() {
    std::vector<double> ticks = steps_of(times_);
    if (10 * std::erase(ticks, 0.0) < size_) return;
    std::ranges::sort(ticks);
    if (ticks[ticks.size() / 2] > 1.1 * ticks.front()) return;
    const auto second = std::ranges::upper_bound(times_, 0.0);
    double step = *second / static_cast<double>(second - times_.begin());
    for (auto run = second; run != times_.end();) {
        const double start = *run;
        const auto next = std::upper_bound(run, times_.end(), start);
        if (next != times_.end()) step = (*next - start) / static_cast<double>(next - run);
        // The record began at some time within the first tick.
        for (auto row = second; run == second && row != times_.begin(); --row) row[-1] = *row - step;
        for (double place = 0; run != next; ++run) *run = start + step * place++;
    }
    const double first = times_.front();
    for (double& time : times_) time -= first;
    // Rounding may have left the end of a tick beyond the start of the next.
    std::ranges::sort(times_);
}

/// Whether the rows beside the current step are crowded, because it is a gap or lies between sharp edges.
bool EvenGrid::wants_straight_line() const {
    const auto back = [&](std::size_t rows) { return left_ - std::min(left_, rows); };
    const auto on = [&](std::size_t rows) { return std::min(left_ + 1 + rows, times_.size() - 1); };
    const auto is_long = [&](std::size_t row) {
        return 16 * (times_[row + 1] - times_[row]) > times_[left_ + 1] - times_[left_];
    };
    const auto is_crowded = [&](std::size_t rows) {
        for (std::size_t row = back(rows); row < on(rows); ++row) {
            if (row != left_ && is_long(row)) return false;
        }
        return true;
    };
    if (!is_crowded(1)) return false;
    const std::size_t width = values_.size() / times_.size();
    for (std::size_t i = 0; i < width; ++i) {
        const auto rise = [&](std::size_t a, std::size_t b) {
            return std::abs(values_[a * width + i] - values_[b * width + i]);
        };
        if (std::max(rise(back(1), left_), rise(on(0), on(1))) > 4 * rise(left_, on(0))) return true;
    }
    return is_crowded(16);
}

/// Up to four rows on each side. Crowded ones are passed over, since they would make the polynomial swing.
void EvenGrid::choose_nodes() {
    const double width = times_[left_ + 1] - times_[left_];
    nodes_ = {left_, left_ + 1};
    if (wants_straight_line()) return;
    auto low = times_.begin() + left_;
    auto high = low + 1;
    for (int i = 0; i < 3; ++i) {
        const auto before = std::upper_bound(times_.begin(), low, *low - 0.4 * width);
        const auto after = std::lower_bound(high + 1, times_.end(), *high + 0.4 * width);
        if (before != times_.begin()) nodes_.push_back((low = before - 1) - times_.begin());
        if (after != times_.end()) nodes_.push_back((high = after) - times_.begin());
    }
}

void EvenGrid::sample(std::uint64_t index, std::span<double> row) {
    if (!interpolates_) {
        std::copy_n(&values_[index * row.size()], row.size(), row.begin());
        return;
    }
    const double time = std::min(static_cast<double>(index) / rate_, times_.back());
    const std::size_t before = left_;
    while (times_[left_ + 1] < time || times_[left_ + 1] == times_[left_]) ++left_;
    if (left_ != before || nodes_.empty()) choose_nodes();
    std::ranges::fill(row, 0);
    for (const std::size_t node : nodes_) {
        double weight = 1;  // Lagrange's
        for (const std::size_t other : nodes_) {
            if (other != node) weight *= (time - times_[other]) / (times_[node] - times_[other]);
        }
        for (std::size_t i = 0; i < row.size(); ++i) row[i] += weight * values_[node * row.size() + i];
    }
}

}  // namespace fftpipe::text
