#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "core/reporter.hpp"
#include "io/text/table_format.hpp"

namespace fftpipe::text {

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
    bool is_headed_as_time() const { return meaning_ == Meaning::time; }

    void add(double value);
    /// By the values so far.
    bool is_axis() const;
    /// Whether further values could not change `is_axis`, or give a rate.
    bool is_settled() const;
    /// After the last value. It says why a rate is missing or rough. `name` is the input's.
    std::optional<double> rate(const std::string& name, Reporter& reporter) const;

private:
    /// `no_clock` is a counter or a date, and `other_unit` a quantity such as a distance.
    enum class Meaning { unknown, time, no_clock, other_unit };

    void read_heading(const std::string& heading);
    std::optional<double> seconds_a_unit() const;

    std::size_t column_;
    bool is_first_;
    Meaning meaning_ = Meaning::unknown;
    std::optional<double> stated_unit_;
    std::uint64_t count_ = 0;
    std::uint64_t rises_ = 0;
    double first_ = 0;
    double last_ = 0;
    double least_step_ = std::numeric_limits<double>::infinity();
    double greatest_step_ = -std::numeric_limits<double>::infinity();
    bool all_integers_ = true;
};

}  // namespace fftpipe::text
