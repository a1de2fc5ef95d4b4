#include "io/text/timing.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace fftpipe::text {
namespace {

/// The seconds in a unit of `axis`, where there is evidence. Whole numbers could be ticks of any length.
std::optional<double> unit_of(const Trend& axis, const Table& table) {
    if (axis.heading.meaning == Meaning::index || axis.heading.meaning == Meaning::signal)
        return std::nullopt;
    if (axis.is_date) return table.has_clear_dates() ? std::optional(1.0) : std::nullopt;
    if (axis.heading.unit) return axis.heading.unit;
    if (axis.heading.meaning == Meaning::unnamed && axis.counts_rows()) return std::nullopt;
    if (table.format().settings.time_unit) return table.format().settings.time_unit;
    // A spreadsheet counts days from 1900. Seconds in that range show by a step such as 0.01 or 0.25.
    const double two_digits = std::pow(10, 1 - std::floor(std::log10(axis.mean_step()))) * axis.mean_step();
    const bool may_be_days =
        axis.first > 36500 && axis.first < 55000 && std::abs(std::remainder(two_digits, 5.0)) > 0.1;
    // Seconds since 1970 stay below this.
    return axis.is_whole || may_be_days || axis.first > 1e11 ? std::nullopt : std::optional(1.0);
}

/// The best times for the channel in `column`: with a unit, before it and in its own group of columns, and
/// numbers rather than dates, which are coarser.
const Trend* clock_for(std::size_t column, const std::vector<Trend>& axes, const Table& table) {
    const auto merit = [&](const Trend& axis) {
        const std::size_t channels_before = axis.column - (&axis - axes.data());
        return std::tuple(axis.ticks_often(), unit_of(axis, table).has_value(),
                          axis.column < column ? channels_before + 1 : 0, !axis.is_date,
                          axis.heading.meaning == Meaning::time);
    };
    const auto best = std::ranges::max_element(axes, {}, merit);
    return best == axes.end() || !best->ticks_often() ? nullptr : &*best;
}

void refuse_other_clocks(const Trend& clock, double unit, const std::vector<Trend>& axes, const Picks& picks,
                         Table& table) {
    const std::size_t width = table.format().columns.size();
    // One channel behind each axis is enough.
    for (std::size_t i = 0; i < std::min<std::size_t>(axes.size(), 256); ++i) {
        const std::size_t column = axes[i].column + 1;
        if (column >= width || std::ranges::find(picks, column) == picks.end()) continue;
        const Trend* other = clock_for(column, axes, table);
        if (std::abs(other->mean_step() * unit_of(*other, table).value_or(unit) / (clock.mean_step() * unit) -
                     1) > 0.005) {
            table.lines().input().fail(fmt::format(
                "the times in columns {} and {} give different rates. Pick one signal with --column",
                clock.column + 1, other->column + 1));
        }
    }
}

/// Puts the rows in the order of `times`, and these on an even grid.
EvenGrid grid_of(RowSource& rows, const Trend& clock, const std::vector<double>& times, const Picks& picks) {
    const bool newest_first = clock.falls > clock.rises;
    const Lines& lines = rows.table().lines();
    constexpr std::string_view cure = "Split the file there, or give --rate to take the rows as they stand";
    // A clock that starts over is not a row that came late.
    const double setback = newest_first ? clock.greatest_step : -clock.least_step;
    if (!(setback <= 4 * std::abs(clock.mean_step())) || clock.first == clock.last) {
        lines.fail(newest_first ? clock.line_of_greatest : clock.line_of_least,
                   fmt::format("the time in column {} turns back. {}", clock.column + 1, cure));
    }
    std::vector<std::size_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    if (newest_first) std::ranges::reverse(order);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return times[row]; });
    const std::vector<double> values = rows.kept_values(picks);
    std::vector<double> sorted_times;
    std::vector<double> sorted_values;
    for (const std::size_t row : order) {
        sorted_times.push_back(times[row] - times[order.front()]);
        sorted_values.insert(sorted_values.end(), values.begin() + row * picks.size(),
                             values.begin() + (row + 1) * picks.size());
    }
    EvenGrid grid(std::move(sorted_times), std::move(sorted_values));
    if (grid.is_mostly_gaps()) {
        lines.fail(newest_first ? clock.line_of_least : clock.line_of_greatest,
                   fmt::format("the time in column {} leaps, and gaps make up most of the record. {}",
                               clock.column + 1, cure));
    }
    return grid;
}

Timing timing_by(RowSource& rows, const Trend& clock, double unit, const Picks& picks, Reporter& reporter) {
    const double step = clock.mean_step();
    // Rounded times make 44100 come out as 44099.9998.
    const double tolerance = std::min(1e-4, clock.spread() / std::abs(clock.last - clock.first) + 1e-14);
    if (!(std::max(-clock.least_step, clock.greatest_step) < 1e100) || (step != 0 && std::abs(step) < 1e-100))
        rows.table().lines().input().fail(
            fmt::format("the times in column {} are out of range. Give --rate", clock.column + 1));
    if (clock.spread() * static_cast<double>(clock.count) < step) return {rate_for(step * unit, tolerance)};
    std::vector<double> times = rows.kept_values({clock.column});
    for (double& time : times) time = (time - clock.first) * unit;
    if (const auto even = clock.falls == 0 ? even_step(times) : std::nullopt)
        return {rate_for(*even, tolerance)};

    EvenGrid grid = grid_of(rows, clock, times, picks);
    const std::string start = fmt::format("{}: the times in column {}", rows.info().name, clock.column + 1);
    if (clock.falls > 0) reporter.note(start + " fall, so the rows were put in their order");
    if (grid.interpolates()) {
        reporter.note(fmt::format(
            "{} are uneven, with steps from {:.3g} to {:.3g}, so {} rows were interpolated onto {} "
            "even steps. --rate takes them as they stand",
            start, clock.least_step, clock.greatest_step, clock.count, grid.size()));
    }
    return {grid.rate(), std::move(grid)};
}

}  // namespace

Timing find_timing(RowSource& rows, const std::vector<Trend>& axes, const Picks& picks, Reporter& reporter) {
    Table& table = rows.table();
    const Trend* clock = clock_for(picks.front(), axes, table);
    if (const auto unit = clock != nullptr ? unit_of(*clock, table) : std::nullopt) {
        refuse_other_clocks(*clock, *unit, axes, picks, table);
        return timing_by(rows, *clock, *unit, picks, reporter);
    }
    if (const auto stated = table.format().settings.rate) return {rate_for(1 / *stated, 1e-12)};
    if (clock == nullptr || (clock->heading.meaning != Meaning::time &&
                             (clock->heading.meaning != Meaning::unnamed || clock->counts_rows())))
        return {};
    reporter.note(
        fmt::format("{}: column {} is an axis whose unit is not stated, so there is no rate. Give --rate, or "
                    "head it as \"time (ms)\" or the like",
                    rows.info().name, clock->column + 1));
    if (clock->heading.meaning != Meaning::time) return {};
    return {std::nullopt, timing_by(rows, *clock, 1, picks, reporter).grid};
}

}  // namespace fftpipe::text
