#include "io/text/axes.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

namespace fftpipe::text {
namespace {

bool rises_steadily(const Trend& trend) {
    // Times that were rounded repeat, each about as often as the others.
    const bool is_staircase =
        trend.rises >= 8 && trend.most_repeats * trend.rises <= trend.count + trend.rises;
    return trend.falls == 0 && trend.rises > 0 &&
           (2 * trend.rises >= trend.count || is_staircase ||
            (trend.heading.meaning == Meaning::time && trend.column == 0));
}

/// Rows may be newest first, or a little out of order.
bool runs_one_way(const Trend& trend, std::uint64_t slack) {
    return trend.heading.meaning == Meaning::time && trend.heading.is_plain &&
           10 * std::min(trend.rises, trend.falls) <= trend.rises + trend.falls + slack;
}

/// A column is taken for a channel as soon as that is clear, so that it can stream.
bool may_be_axis(const Trend& trend) {
    return trend.is_axis_by_name || (trend.repeats < 256 && (trend.falls == 0 || runs_one_way(trend, 100)));
}

/// Of a column that has been seen whole. `is_leading`: only counters stand before it.
bool is_axis(const Trend& trend, bool is_leading, const std::vector<Trend>& axes) {
    if (!may_be_axis(trend)) return false;
    if (trend.heading.meaning == Meaning::signal)
        return is_leading && trend.counts_rows() && trend.first <= 1;
    if (trend.heading.meaning != Meaning::unnamed)
        return rises_steadily(trend) ||
               (runs_one_way(trend, 0) && 2 * (trend.rises + trend.falls) >= trend.count);
    const bool repeats_an_axis =
        !axes.empty() && axes.back().first == trend.first && axes.back().last == trend.last;
    return rises_steadily(trend) && (is_leading || repeats_an_axis);
}

/// False if it stopped before the end.
bool study(RowSource& rows, std::vector<Trend>& trends, bool wants_rate) {
    const auto needs_more = [&](const Trend& trend) {
        if (trend.is_axis_by_name) return wants_rate && trend.heading.meaning == Meaning::time;
        return (&trend == trends.data() || trend.heading.meaning >= Meaning::time) && may_be_axis(trend);
    };
    while (std::ranges::any_of(trends, needs_more)) {
        const std::span<const double> row = rows.read_ahead();
        if (row.empty()) return true;
        for (Trend& trend : trends) {
            if (!may_be_axis(trend)) continue;
            // Such a row is no sample, but a total or the like.
            if (std::isnan(row[trend.column]) && trend.heading.meaning != Meaning::signal &&
                needs_more(trend) && (trend.is_axis_by_name || rises_steadily(trend)))
                rows.table().fail(
                    fmt::format("column {} has no time. Fill it in, or remove the row", trend.column + 1));
            trend.add(row[trend.column], rows.table().lines().number());
        }
    }
    return false;
}

}  // namespace

void Trend::add(double value, std::uint64_t line) {
    const double step = value - last;
    last = value;
    is_whole = is_whole && value == std::trunc(value);
    if (count++ == 0) {
        first = value;
        return;
    }
    rises += step > 0 ? 1 : 0;
    falls += step >= 0 ? 0 : 1;
    repeats = step == 0 ? repeats + 1 : 0;
    most_repeats = std::max(most_repeats, repeats);
    if (step < least_step) least_step = step, line_of_least = line;
    if (step > greatest_step) greatest_step = step, line_of_greatest = line;
}

std::vector<Trend> find_axes(RowSource& rows, const InputOptions& options, Reporter& reporter) {
    const std::vector<Column>& columns = rows.table().format().columns;
    const auto numbers =
        static_cast<std::size_t>(std::ranges::count(columns, Content::numbers, &Column::content));
    const bool all_are_channels = numbers == 1 || options.channels == numbers;
    std::vector<Trend> trends;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (i == rows.table().date_column()) trends.push_back({i, {Meaning::time, true}, true, true});
        if (columns[i].content == Content::numbers && !all_are_channels)
            trends.push_back({i, columns[i].heading, false, trends.empty() && columns[i].heading.is_plain});
    }
    // With its column and its rate stated, a live source need not wait for anything.
    const bool seen_whole = (!options.rate || options.column.empty()) && study(rows, trends, !options.rate);

    std::vector<Trend> axes;
    bool is_leading = true;
    std::size_t channels = numbers;
    for (const Trend& trend : trends) {
        const bool is_unnamed = trend.heading.meaning == Meaning::unnamed;
        const bool taken =
            trend.is_axis_by_name || (seen_whole && channels > 1 && is_axis(trend, is_leading, axes));
        const bool is_doubtful = options.column.empty() && seen_whole && is_leading && rises_steadily(trend);
        if (is_doubtful && taken && is_unnamed && trend.spread() > 0.2 * trend.mean_step()) {
            reporter.note(fmt::format(
                "{}: column {} rises, so it was taken as an axis. If it is a signal, give --channels {}",
                rows.info().name, trend.column + 1, numbers));
        } else if (is_doubtful && !taken && channels > 1) {
            reporter.note(fmt::format(
                "{}: column {} only rises, but its heading does not say time, so it is a channel. "
                "If it is time, head it \"time (s)\", or give --column and --rate",
                rows.info().name, trend.column + 1));
        }
        if (taken) axes.push_back(trend);
        if (taken && !trend.is_date) --channels;
        is_leading = is_leading && taken && trend.counts_rows() && trend.heading.meaning != Meaning::time;
    }
    return axes;
}

}  // namespace fftpipe::text
