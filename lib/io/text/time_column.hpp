#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "core/reporter.hpp"
#include "io/text/table_format.hpp"

namespace fftpipe::text {

/// The first word of `line` that is a unit from milliseconds to nanoseconds, or "".
std::string fraction_of_a_second_in(std::string_view line);

/// A column that may be an axis rather than a channel: time, a row counter or a date. Its heading and its
/// values decide.
class TimeColumn {
public:
    /// A heading is trusted in the table's first column. A later "response time" must also rise.
    TimeColumn(const TableFormat& format, std::size_t column, bool is_first);

    std::size_t column() const { return column_; }
    bool is_axis_by_name() const {
        return is_first_ && (meaning_ == Meaning::time || meaning_ == Meaning::no_clock);
    }
    bool is_headed_as_time() const { return meaning_ == Meaning::time || is_headed_t_; }

    /// NaN stands for a cell that is no number.
    void add(double value);
    /// By the values so far.
    bool is_axis() const;
    /// Whether further values could not change `is_axis`, or give a rate.
    bool is_settled() const;
    /// After the last value: whether this axis is plainly a counter, dates or time.
    bool is_beyond_doubt() const;
    /// After the last value. It says why a rate is missing or rough. `name` is the input's.
    std::optional<double> rate(const std::string& name, Reporter& reporter) const;

private:
    /// `no_clock` is a counter or a date, and `other_unit` a quantity such as a distance.
    enum class Meaning { unknown, time, no_clock, other_unit };

    void read_heading(const std::string& heading);
    bool is_calendar() const;
    double mean_step() const { return (last_ - first_) / static_cast<double>(count_ - 1); }
    bool is_uneven() const { return greatest_step_ - least_step_ > 0.2 * mean_step(); }
    std::optional<double> seconds_a_unit() const;

    std::size_t column_;
    bool is_first_;
    Meaning meaning_ = Meaning::unknown;
    std::optional<double> stated_unit_;
    std::string unit_above_;
    /// Time if it rises, but too short a name to trust otherwise.
    bool is_headed_t_ = false;
    std::uint64_t count_ = 0;
    std::uint64_t rises_ = 0;
    /// How often the latest value has been repeated, and the most for any value.
    std::uint64_t repeats_ = 0;
    std::uint64_t most_repeats_ = 0;
    double first_ = 0;
    double last_ = 0;
    double least_step_ = std::numeric_limits<double>::infinity();
    double greatest_step_ = -std::numeric_limits<double>::infinity();
    bool all_integers_ = true;
};

}  // namespace fftpipe::text
