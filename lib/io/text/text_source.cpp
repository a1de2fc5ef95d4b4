#include "io/text/text_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <functional>

#include "fftpipe/error.hpp"
#include "io/bytes/ascii.hpp"
#include "io/text/long_table.hpp"
#include "io/text/timing.hpp"

namespace fftpipe::text {
namespace {

std::size_t find_column(RowSource& rows, const std::string& wanted) {
    const std::vector<Column>& columns = rows.table().format().columns;
    // "Voltage" also names the column "voltage (V)".
    const auto answers = [name = lower_case(wanted)](const std::string& heading) {
        const std::string lowered = lower_case(heading);
        const std::string stem = lowered.substr(0, lowered.find_first_of("(["));
        return lowered == name || stem == name || stem == name + ' ';
    };
    Picks numbers;
    Picks matches;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].content != Content::numbers) continue;
        numbers.push_back(i + 1);
        if (std::ranges::all_of(wanted, is_digit) ? parse_number(wanted) == i + 1
                                                  : std::ranges::any_of(columns[i].names, answers))
            matches.push_back(i);
    }
    if (matches.size() == 1) return matches.front();
    throw UsageError(fmt::format("{}: {} column of numbers is {}. Give --column a number from {} to {}",
                                 rows.info().name, matches.empty() ? "no" : "more than one", excerpt(wanted),
                                 numbers.front(), numbers.back()));
}

/// Says where `--column` may not have picked what was meant.
void question_choice(RowSource& rows, const std::string& wanted, std::size_t chosen, bool is_axis,
                     Reporter& reporter) {
    const std::vector<Column>& columns = rows.table().format().columns;
    const std::string start = fmt::format("{}: column {} of the file", rows.info().name, chosen + 1);
    const auto is_headed_so = [&](const Column& column) {
        return std::ranges::count(column.names, wanted) > 0;
    };
    const std::size_t headed = std::ranges::find_if(columns, is_headed_so) - columns.begin();
    if (headed < columns.size() && !is_headed_so(columns[chosen])) {
        reporter.warning(fmt::format("{} was read{}. For the one headed {}, give --column {}", start,
                                     is_axis ? ", which is its time axis" : "", excerpt(wanted), headed + 1));
    } else if (is_axis) {
        reporter.warning(start + " looks like its time axis or a counter. --column counts those too");
    }
}

/// The columns of numbers that are no axes.
Picks find_channels(RowSource& rows, const std::vector<Trend>& axes, Reporter& reporter) {
    const std::vector<Column>& columns = rows.table().format().columns;
    Picks channels;
    Picks words;
    auto axis = axes.begin();
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (axis != axes.end() && axis->column == i) {
            ++axis;
        } else if (columns[i].content == Content::numbers) {
            channels.push_back(i);
        } else if (columns[i].content == Content::words) {
            words.push_back(i);
        }
    }
    if (words.empty()) return channels;
    const std::string cause =
        fmt::format("{} in column {} is not a number", excerpt(columns[words[0]].example), words[0] + 1);
    if (channels.size() == 1 && axes.empty() && columns[channels[0]].heading.meaning == Meaning::time)
        rows.table().lines().fail(rows.table().format().typical_line,
                                  cause + ", and the rest is time. Save plain numbers");
    reporter.note(fmt::format(
        "{}: {}, so {} left out", rows.info().name, cause,
        words.size() == 1 ? "that column was" : fmt::format("{} such columns were", words.size())));
    return channels;
}

/// The places of a real and an imaginary part for each signal, or nothing if all are real.
Picks complex_parts(const Table& table, const Picks& channels, bool may_pair) {
    const std::vector<Column>& columns = table.format().columns;
    const auto pair_up = [&](std::size_t real, std::size_t imaginary) {
        const auto& names = columns[real].names;
        return !std::ranges::equal(names, columns[imaginary].names, std::not_fn(head_complex_parts));
    };
    Picks parts;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const std::size_t column = channels[i];
        const std::size_t next = may_pair && i + 1 < channels.size() ? channels[i + 1] : column;
        if (pair_up(column, next)) {
            parts.insert(parts.end(), {column, channels[++i]});
        } else if (pair_up(next, column)) {
            parts.insert(parts.end(), {channels[++i], column});
        } else {
            parts.insert(parts.end(), {column, columns.size() + column});
        }
    }
    return table.format().has_complex_cells || parts.size() < 2 * channels.size() ? parts : Picks();
}

}  // namespace

std::unique_ptr<Source> open_text(ByteInput input, const InputOptions& options, Reporter& reporter) {
    auto rows = std::make_unique<RowSource>(std::move(input), options, reporter);
    Picks channels;
    if (!options.column.empty()) {
        channels = {find_column(*rows, options.column)};
        rows->table().require_only(channels.front());
    } else if (read_long_table(*rows, options.rate, reporter)) {
        return rows;
    }
    const std::vector<Trend> axes = find_axes(*rows, options, reporter);
    if (channels.empty()) {
        channels = find_channels(*rows, axes, reporter);
    } else {
        question_choice(*rows, options.column, channels[0],
                        std::ranges::count(axes, channels[0], &Trend::column) > 0, reporter);
    }
    const Picks parts = complex_parts(rows->table(), channels, options.channels != channels.size());
    const bool complex = !parts.empty();
    const Picks& picks = complex ? parts : channels;
    Timing timing = options.rate ? Timing{options.rate} : find_timing(*rows, axes, picks, reporter);
    rows->deliver(signal_array({Scalar::f64, complex}, picks.size() / (complex ? 2 : 1), timing.rate), picks,
                  std::move(timing.grid));
    return rows;
}

}  // namespace fftpipe::text
