// Which columns are axes rather than channels: time, a counter or dates. Headings and values decide.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/text/row_source.hpp"

namespace fftpipe::text {

/// A column, and how its values have moved.
struct Trend {
    std::size_t column;
    Heading heading;
    bool is_date = false;
    /// The heading is trusted in the first column. A later "response time" must also rise.
    bool is_axis_by_name = false;

    std::uint64_t count = 0, rises = 0, falls = 0;
    /// How often the latest value has been repeated, and the most for any value.
    std::uint64_t repeats = 0, most_repeats = 0;
    double first = 0, last = 0;
    double least_step = HUGE_VAL, greatest_step = -HUGE_VAL;
    std::uint64_t line_of_least = 0, line_of_greatest = 0;
    bool is_whole = true;

    void add(double value, std::uint64_t line);
    double mean_step() const { return (last - first) / static_cast<double>(count - 1); }
    double spread() const { return greatest_step - least_step; }
    /// A clock that ticks only a few times in many rows does not tell their step.
    bool ticks_often() const {
        return rises + falls >= 8 || 2 * (rises + falls) >= std::max<std::uint64_t>(count, 1);
    }
    bool counts_rows() const { return is_whole && least_step == 1 && greatest_step == 1; }
};

/// Reads ahead until the axes are known, and to the end if there are times and no stated rate.
std::vector<Trend> find_axes(RowSource& rows, const InputOptions& options, Reporter& reporter);

}  // namespace fftpipe::text
