#include "io/formats/text/axes.hpp"

namespace fftpipe::text {
namespace {

bool rises_steadily(const Trend& trend) {
    // Times that were rounded repeat, each about as often as the others.
    const bool is_staircase =
        trend.rises >= 8 && trend.most_repeats * trend.rises <= trend.count + trend.rises;
    const bool leads_as_time = trend.heading.meaning == Meaning::time && trend.column == 0;
    return trend.falls == 0 && trend.rises > 0 && (trend.moves_mostly() || is_staircase || leads_as_time);
}

/// Under a plain "Time", rows may be newest first, or a little out of order.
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
    if (trend.heading.meaning == Meaning::signal)
        return is_leading && trend.counts_rows() && trend.first <= 1;
    if (trend.heading.meaning != Meaning::unnamed)
        return rises_steadily(trend) || (runs_one_way(trend, 0) && trend.moves_mostly());
    const bool repeats_an_axis =
        !axes.empty() && axes.back().first == trend.first && axes.back().last == trend.last;
    return rises_steadily(trend) && (is_leading || repeats_an_axis);
}

void study(Table& table, std::vector<Trend>& trends, bool wants_rate) {
    const auto needs_more = [&](const Trend& trend) {
        if (trend.is_axis_by_name) return wants_rate && trend.heading.meaning == Meaning::time;
        return (&trend == trends.data() || trend.heading.meaning >= Meaning::time) && may_be_axis(trend);
    };
    for (Row row; std::ranges::any_of(trends, needs_more) && !(row = table.read_ahead()).empty();) {
        for (Trend& trend : trends) {
            if (!may_be_axis(trend)) continue;
            // Such a row is no sample, but a total or the like.
            if (std::isnan(row[trend.column]) && trend.heading.meaning != Meaning::signal &&
                needs_more(trend) && (trend.is_axis_by_name || rises_steadily(trend)))
                table.lines.fail("column {} has no time. Fill it in, or remove the row", trend.column + 1);
            trend.add(row[trend.column], table.lines.number());
        }
    }
}

}  // namespace

std::vector<Trend> find_axes(Table& table, const InputOptions& options) {
    const std::vector<Column>& columns = table.layout.columns;
    const std::size_t numbers = std::ranges::count(columns, Content::numbers, &Column::content);
    std::vector<Trend> trends, axes;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (i == table.date_column) trends.push_back({i, {Meaning::time, true}, true});
        if (columns[i].content == Content::numbers && numbers > 1 && options.channels != numbers)
            trends.push_back({i, columns[i].heading, trends.empty() && columns[i].heading.is_plain});
    }
    // With its column and its rate stated, a live source need not wait for anything.
    if (!options.rate || options.column.empty()) study(table, trends, !options.rate);

    bool is_leading = true;
    std::size_t channels = numbers;
    for (const Trend& trend : trends) {
        const bool is_open = table.has_ended() && channels > 1 && may_be_axis(trend);
        const bool taken = trend.is_axis_by_name || (is_open && is_axis(trend, is_leading, axes));
        const bool is_doubtful = options.column.empty() && is_open && is_leading && rises_steadily(trend);
        if (is_doubtful && !taken) {
            table.lines.note(
                "column {} only rises, but its heading does not say time, so it is a channel. If it is time, "
                "head it \"time (s)\", or give `column` and `rate`",
                trend.column + 1);
        } else if (is_doubtful && trend.heading.meaning == Meaning::unnamed &&
                   trend.spread() > 0.2 * trend.mean_step()) {
            table.lines.note("column {} rises, so it is an axis. If it is a signal, give `channels` {}",
                             trend.column + 1, numbers);
        }
        if (taken) axes.push_back(trend);
        if (taken && trend.column != table.date_column) --channels;
        is_leading = is_leading && taken && trend.counts_rows() && trend.heading.meaning != Meaning::time;
    }
    return axes;
}

}  // namespace fftpipe::text
