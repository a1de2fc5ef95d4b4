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
    TimeColumn(const TableFormat& format, std::size_t column);

    std::size_t column() const { return column_; }
    /// Whether the heading alone makes it an axis.
    bool is_named() const { return meaning_ == Meaning::time || meaning_ == Meaning::no_clock; }
    bool is_named_time() const { return meaning_ == Meaning::time; }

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
