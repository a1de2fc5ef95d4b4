#include "io/text/text_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>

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

/// The first column of numbers, and a later one that is headed as time, as after a spreadsheet's index.
std::vector<TimeColumn> possible_axes(const TableFormat& format, bool complex) {
    std::vector<TimeColumn> axes;
    const std::size_t end = format.columns - (complex ? 2 : 0);
    if (format.columns == format.first_number + 1) return axes;
    for (std::size_t column = format.first_number; column < end; ++column) {
        const bool is_first = column == format.first_number && !format.has_dates;
        const TimeColumn candidate(format, column, is_first);
        if (is_first || candidate.is_headed_as_time()) axes.push_back(candidate);
        if (candidate.is_headed_as_time()) break;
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
        for (TimeColumn& axis : axes) axis.add(row[axis.column()]);
    }
    std::erase_if(axes, [](const TimeColumn& axis) { return !axis.is_axis(); });
}

}  // namespace

std::unique_ptr<Source> open_text(ByteInput input, const InputOptions& options, Reporter& reporter) {
    std::optional<bool> two_columns;
    if (options.channels || !options.column.empty()) two_columns = options.channels != 1;
    auto rows = std::make_unique<RowSource>(std::move(input), two_columns);
    const TableFormat& format = rows->table().format();

    if (options.column.empty() && is_long_table(format)) {
        read_long_table(*rows, options.rate);
        return rows;
    }

    std::vector<std::size_t> columns;
    if (!options.column.empty()) columns.push_back(find_column(rows->table(), options.column));
    const bool complex = columns.empty() && has_complex_values(format);
    std::vector<TimeColumn> axes = possible_axes(format, complex);
    // Stating what to take and at which rate, or that every column is a channel, leaves nothing to find out.
    const bool all_are_channels = options.channels == format.columns - format.first_number && !complex;
    if (all_are_channels || (options.rate && !columns.empty())) axes.clear();
    study_axes(*rows, axes, !options.rate);
    if (axes.size() == format.columns - format.first_number) axes.pop_back();

    if (columns.empty()) {
        for (std::size_t column = complex ? format.columns - 2 : format.first_number; column < format.columns;
             ++column) {
            if (std::ranges::find(axes, column, &TimeColumn::column) == axes.end()) columns.push_back(column);
        }
    }
    const std::optional<double> rate =
        options.rate || axes.empty() ? options.rate : axes.back().rate(rows->info().name, reporter);
    const std::size_t channels = complex ? 1 : columns.size();
    rows->deliver(signal_array({Scalar::f64, complex}, channels, rate), std::move(columns));
    return rows;
}

}  // namespace fftpipe::text
