// Which columns are axes rather than channels: time, a counter or dates. Headings and values decide.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/formats/text/table.hpp"

namespace fftpipe::text {

/// A column, and how its values have moved.
struct Trend {
    std::size_t column;
    Heading heading;
    /// The heading is trusted in the first column. A later "response time" must also rise.
    bool is_axis_by_name = false;

    std::uint64_t count = 0, rises = 0, falls = 0;
    /// How often the latest value has been repeated, and the most for any value.
    std::uint64_t repeats = 0, most_repeats = 0;
    double first = 0, last = 0;
    struct Step {
        double size;
        std::uint64_t line;
    } least{HUGE_VAL}, greatest{-HUGE_VAL};
    bool is_whole = true;

    void add(double value, std::uint64_t line) {
        // An empty cell, which is NaN, counts as a fall without end.
        const double step = std::max(-HUGE_VAL, value - std::exchange(last, value));
        is_whole = is_whole && value == std::trunc(value);
        if (count++ == 0) first = value;
        if (count == 1) return;
        rises += step > 0 ? 1 : 0;
        falls += step < 0 ? 1 : 0;
        repeats = step == 0 ? repeats + 1 : 0;
        most_repeats = std::max(most_repeats, repeats);
        if (step < least.size) least = {step, line};
        if (step > greatest.size) greatest = {step, line};
    }
    double mean_step() const { return (last - first) / static_cast<double>(count - 1); }
    double spread() const { return greatest.size - least.size; }
    bool moves_mostly() const { return count > 1 && 2 * (rises + falls) >= count; }
    bool counts_rows() const { return is_whole && least.size == 1 && greatest.size == 1; }
};

/// Reads ahead until the axes are known, and to the end if there are times and no stated rate.
std::vector<Trend> find_axes(Table& table, const InputOptions& options);

}  // namespace fftpipe::text
