#include "io/text/text_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "fftpipe/error.hpp"
#include "io/ascii.hpp"
#include "io/text/long_table.hpp"
#include "io/text/time_column.hpp"

namespace fftpipe::text {
namespace {

/// "Voltage" also names the column "voltage (V)".
bool answers_to(std::string_view heading, const std::string& name) {
    const std::string lowered = lower_case(heading);
    const std::string stem = lowered.substr(0, lowered.find_first_of("(["));
    return lowered == name || stem == name || stem == name + ' ';
}

std::size_t find_column(const Table& table, const std::string& wanted) {
    const TableFormat& format = table.format();
    std::vector<std::size_t> matches;
    if (std::ranges::all_of(wanted, is_digit)) {
        std::size_t number = 0;
        std::from_chars(wanted.data(), wanted.data() + wanted.size(), number);
        if (number > format.first_number && number <= format.columns) matches.push_back(number - 1);
    } else {
        for (std::size_t column = format.first_number; column < format.columns; ++column) {
            const auto has_name = [&](const auto& row) {
                return answers_to(row[column], lower_case(wanted));
            };
            if (std::ranges::any_of(format.headings, has_name)) matches.push_back(column);
        }
    }
    if (matches.size() == 1) return matches.front();
    throw UsageError(fmt::format("{}: {} column of numbers is {}. Give --column a number from {} to {}",
                                 table.input().name(), matches.empty() ? "no" : "more than one",
                                 excerpt(wanted), format.first_number + 1, format.columns));
}

/// The first column of numbers, and later ones that are headed as time, as after a spreadsheet's index.
std::vector<TimeColumn> possible_axes(const TableFormat& format, bool complex) {
    std::vector<TimeColumn> axes;
    const std::size_t end = format.columns - (complex ? 2 : 0);
    if (format.columns == format.first_number + 1) return axes;
    for (std::size_t column = format.first_number; column < end; ++column) {
        const bool is_first = column == format.first_number && !format.has_dates;
        const TimeColumn candidate(format, column, is_first);
        if (is_first || candidate.is_headed_as_time()) axes.push_back(candidate);
    }
    return axes;
}

/// Reads ahead until the axes, and the rate if it is wanted, are known.
void study_axes(RowSource& rows, std::vector<TimeColumn>& axes, bool wants_rate) {
    const auto is_known = [&](const TimeColumn& axis) {
        return axis.is_settled() || (axis.is_axis_by_name() && !wants_rate);
    };
    while (!std::ranges::all_of(axes, is_known)) {
        const std::span<const double> row = rows.read_ahead();
        if (row.empty()) break;
        for (TimeColumn& axis : axes) {
            // Such a row is no sample, but a total or the like.
            if (std::isnan(row[axis.column()]) && axis.is_axis() && axis.is_beyond_doubt())
                rows.table().fail(
                    fmt::format("column {} has no time. Fill it in, or remove the row", axis.column() + 1));
            axis.add(row[axis.column()]);
        }
    }
    std::erase_if(axes, [](const TimeColumn& axis) { return !axis.is_axis(); });
}

/// Says where `--column` may not have picked what was meant.
void question_choice(const Table& table, const std::string& wanted, std::size_t chosen, bool is_axis,
                     Reporter& reporter) {
    const std::string start = fmt::format("{}: column {} of the file", table.input().name(), chosen + 1);
    for (const auto& row : table.format().headings) {
        const std::size_t headed = std::ranges::find(row, wanted) - row.begin();
        if (headed == row.size() || row[chosen] == wanted) continue;
        return reporter.warning(fmt::format("{} was read{}. For the one headed {}, give --column {}", start,
                                            is_axis ? ", which is its time axis" : "", excerpt(wanted),
                                            headed + 1));
    }
    if (is_axis)
        reporter.warning(start + " looks like its time axis or a counter. --column counts those too");
}

/// The rate by the first column of times, or by the nearest before the `chosen` column.
std::optional<double> rate_of(const std::vector<TimeColumn>& axes, std::optional<std::size_t> chosen,
                              const std::string& name, Reporter& reporter) {
    Reporter silent;
    const TimeColumn* clock = nullptr;
    for (const TimeColumn& axis : axes) {
        const bool has_clock = clock != nullptr && clock->is_headed_as_time() && clock->rate(name, silent);
        if (!has_clock || (axis.column() < chosen && axis.rate(name, silent))) clock = &axis;
    }
    const std::optional<double> rate = clock != nullptr ? clock->rate(name, reporter) : std::nullopt;
    if (!rate || chosen) return rate;
    for (const TimeColumn& axis : axes) {
        if (!axis.is_headed_as_time() || std::abs(axis.rate(name, silent).value_or(*rate) / *rate - 1) < 1e-3)
            continue;
        reporter.warning(
            fmt::format("{}: the times in columns {} and {} differ, and the first give the rate. "
                        "Pick one signal with --column",
                        name, clock->column() + 1, axis.column() + 1));
    }
    return rate;
}

void deliver_column(RowSource& rows, const InputOptions& options, Reporter& reporter) {
    const std::size_t chosen = find_column(rows.table(), options.column);
    rows.table().require_only(chosen);
    std::vector<TimeColumn> axes = possible_axes(rows.table().format(), false);
    // With a stated rate, a live source need not wait for its times.
    if (options.rate) std::erase_if(axes, [&](const TimeColumn& axis) { return axis.column() != chosen; });
    study_axes(rows, axes, !options.rate);
    const bool is_axis = std::ranges::find(axes, chosen, &TimeColumn::column) != axes.end();
    question_choice(rows.table(), options.column, chosen, is_axis, reporter);
    const auto rate = options.rate ? options.rate : rate_of(axes, chosen, rows.info().name, reporter);
    rows.deliver(signal_array({Scalar::f64}, 1, rate), {chosen});
}

void deliver_channels(RowSource& rows, const InputOptions& options, Reporter& reporter) {
    const TableFormat& format = rows.table().format();
    const bool complex = has_complex_values(format);
    const std::size_t numbers = format.columns - format.first_number;
    const bool all_are_channels = !complex && options.channels.value_or(1) == numbers;
    std::vector<TimeColumn> axes;
    if (!all_are_channels) axes = possible_axes(format, complex);
    study_axes(rows, axes, !options.rate);
    if (format.headed_columns != format.columns && format.first_number == 0 && rows.turn_single_row())
        return rows.deliver(signal_array({Scalar::f64}, 1, options.rate), {0});
    if (axes.size() == numbers) axes.pop_back();

    std::vector<std::size_t> columns;
    for (std::size_t column = complex ? format.columns - 2 : format.first_number; column < format.columns;
         ++column) {
        const auto axis = std::ranges::find(axes, column, &TimeColumn::column);
        if (axis == axes.end()) {
            columns.push_back(column);
        } else if (!axis->is_beyond_doubt()) {
            reporter.warning(
                fmt::format("{0}: column {1} rises, so it was set aside as an axis. If it is a "
                            "signal, give --column {1}, or --channels {2} for all columns",
                            rows.info().name, column + 1, numbers));
        }
    }
    const std::size_t channels = complex ? 1 : columns.size();
    if (channels > 1 && !all_are_channels) rows.watch_for_ramps(reporter);
    const auto rate = options.rate ? options.rate : rate_of(axes, std::nullopt, rows.info().name, reporter);
    rows.deliver(signal_array({Scalar::f64, complex}, channels, rate), std::move(columns));
}

}  // namespace

std::unique_ptr<Source> open_text(ByteInput input, const InputOptions& options, Reporter& reporter) {
    TableHints hints{.allows_words = !options.column.empty()};
    if (options.channels || !options.column.empty()) hints.two_columns = options.channels != 1;
    auto rows = std::make_unique<RowSource>(std::move(input), hints);
    if (!options.column.empty()) {
        deliver_column(*rows, options, reporter);
    } else if (is_long_table(rows->table().format())) {
        read_long_table(*rows, options.rate);
    } else {
        deliver_channels(*rows, options, reporter);
    }
    return rows;
}

}  // namespace fftpipe::text
