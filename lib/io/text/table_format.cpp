// A typical row gives the columns. The table reaches up from it as far as the lines fit them, and what
// stands above that is headings and settings.
#include "io/text/table_format.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>

#include "io/bytes/ascii.hpp"
#include "io/limits.hpp"
#include "io/text/cells.hpp"
#include "io/text/dates.hpp"

namespace fftpipe::text {
namespace {

Cells cells_of(std::string_view line, char separator) {
    Cells cells;
    split_cells(line, separator, cells);
    return cells;
}

Content content_of(std::string_view cell) {
    if (cell.empty()) return Content::nothing;
    if (parse_number(cell) || parse_complex(cell)) return Content::numbers;
    return parse_moment(cell) ? Content::dates : Content::words;
}

bool is_value(std::string_view cell) {
    return content_of(cell) >= Content::dates;
}

/// A malformed number, or what programs write for a missing one.
bool resembles_a_number(std::string_view cell) {
    constexpr std::array<std::string_view, 4> missing{"na", "n/a", "#n/a", "null"};
    const bool has_wide_digit = cell.starts_with("\xEF\xBC") && cell.size() > 2 && (cell[2] & 0xF0) == 0x90;
    return has_wide_digit || (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) ||
           std::ranges::find(missing, lower_case(cell)) != missing.end() ||
           (cell.find_first_not_of("0123456789+-.,eE'() ") == cell.npos &&
            std::ranges::any_of(cell, is_digit) && !parse_moment(cell));
}

/// Whether the cells after the first count from `start`, as pandas heads columns that have no names.
bool numbers_its_columns(const Cells& cells, std::size_t start) {
    for (std::size_t i = 1; i < cells.size(); ++i) {
        if (cells[i] != std::to_string(start + i - 1)) return false;
    }
    return cells.size() > 1 && !is_value(cells.front());
}

/// Where the values of a line are.
struct Shape {
    char separator = 0;
    std::vector<std::size_t> values;
    bool has_words = true;
};

Shape shape_of(std::string_view line) {
    Shape with_words;
    for (const char separator : {'\t', ';', '|', ',', blanks, no_separator}) {
        if (is_comment(line) || (separator != no_separator && line.find(separator) == line.npos)) continue;
        const Cells cells = cells_of(line, separator);
        Shape shape{separator, {}, false};
        bool has_number = false;
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const Content content = content_of(cells[column]);
            if (content >= Content::dates) shape.values.push_back(column);
            has_number = has_number || content == Content::numbers;
            shape.has_words = shape.has_words || content == Content::words;
        }
        if (!has_number || (cells.front().empty() && numbers_its_columns(cells, 0))) continue;
        if (!shape.has_words) return shape;
        if (with_words.values.empty() && (separator != blanks || line.find_first_of(",;|") == line.npos))
            with_words = shape;
    }
    return with_words;
}

/// The first line of values alone. Failing that, the fullest of the longest run of lines that are alike.
std::size_t find_typical_row(Lines& lines) {
    constexpr std::size_t longer_than_settings = 200;
    std::size_t run = 0;
    std::size_t longest = 0;
    std::size_t fullest = 0;
    std::size_t best = 0;
    Shape model;
    for (std::size_t i = 0; i <= limits::preamble_lines && run < longer_than_settings && lines.reach(i);
         ++i) {
        Shape shape = shape_of(lines.ahead[i].text);
        if (!shape.has_words) return i;
        const bool is_alike =
            !shape.values.empty() && !model.values.empty() && shape.values[0] == model.values[0];
        run = is_alike ? run + 1 : 1;
        if (!is_alike || shape.values.size() > model.values.size()) {
            model = std::move(shape);
            fullest = i;
        }
        if (run >= longest) best = fullest;
        longest = std::max(longest, run);
    }
    if (longest > 1) return best;
    const Line line = lines.ahead.empty() ? Line{1, ""} : lines.ahead.back();
    lines.fail(line.number, fmt::format("neither {} nor a line above it is a row of numbers. If the input is "
                                        "raw samples, give their type with --from",
                                        excerpt(line.text)));
}

/// Whether `line` is like "12,5": one number with a decimal comma, or two integers.
bool has_doubtful_comma(std::string_view line) {
    const std::size_t comma = line.find(',');
    return comma != line.npos && (parse_number(line) || parse_complex(line)) && is_digit(line[comma + 1]);
}

/// Settles a doubtful comma by the rows that follow, and then by the heading.
bool comma_separates(Lines& lines, std::size_t first) {
    std::vector<double> counts;
    for (std::size_t i = first; i < first + 100 && lines.reach(i); ++i) {
        const std::string_view row = lines.ahead[i].text;
        const std::size_t comma = row.find(',');
        if (!has_doubtful_comma(row)) return comma != row.npos;
        const bool leading_zero = row[comma + 1] == '0' && comma + 2 < row.size();
        if (leading_zero || row.starts_with("-0,") || row.find_first_of("eE") != row.npos) return false;
        counts.push_back(parse_number(row.substr(0, comma)).value_or(0));
    }
    const auto breaks_step = [&](double a, double b) { return b <= a || b - a != counts[1] - counts[0]; };
    if (counts.size() > 2 && std::ranges::adjacent_find(counts, breaks_step) == counts.end()) return true;
    if (first > 0) return cells_of(lines.ahead[first - 1].text, ',').size() > 1;
    lines.fail(lines.ahead[first].number,
               excerpt(lines.ahead[first].text) +
                   " could be one number or two. Give --channels 1 for a decimal comma, or --channels 2");
}

/// A damaged row counts, so that it is reported rather than skipped. `above` is the line before it.
bool belongs_to_table(const Cells& cells, const Cells& above, const TableFormat& format) {
    const std::size_t width = format.columns.size();
    const auto fits = [&](std::size_t i) {
        return i < cells.size() && content_of(cells[i]) == format.columns[i].content;
    };
    std::vector<std::size_t> values;
    for (std::size_t i = 0; i < width; ++i) {
        if (format.columns[i].content >= Content::dates) values.push_back(i);
    }
    const std::size_t first = values.front();
    if (cells.size() <= first || (cells.front().empty() && numbers_its_columns(cells, 0))) return false;
    if (std::ranges::all_of(values, fits)) return true;
    const bool is_below_names = above.size() >= width && std::ranges::none_of(above, is_value);
    if (fits(first) || resembles_a_number(cells[first])) return cells.size() == width || is_below_names;
    if (width == 1) {
        // As "about 0.5" is, below a name. "dt 0.5" is a setting.
        const Cells words = cells_of(cells[0], blanks);
        Settings settings;
        settings.read(cells[0]);
        return is_below_names && words.size() == 2 && is_letter(words[0].empty() ? 0 : words[0].back()) &&
               words[1].find('.') != words[1].npos && parse_number(words[1]) && !settings.rate;
    }
    if (!is_below_names || cells.size() != width || std::ranges::none_of(values, fits)) return false;
    // A setting, as in "Gain,10", has a plain name and does not stand below "Time".
    Heading heading;
    heading.read(above[first]);
    return heading.meaning == Meaning::time || std::ranges::any_of(cells[first], [](char letter) {
               return is_digit(letter) || (letter & 0x80) != 0;
           });
}

std::size_t find_first_row(const Lines& lines, std::size_t typical, const TableFormat& format) {
    const Shape model = shape_of(lines.ahead[typical].text);
    std::size_t first = typical;
    bool is_past_a_misfit = false;
    for (std::size_t i = typical; i-- > 0;) {
        const std::string& line = lines.ahead[i].text;
        if (is_comment(line)) continue;
        const Cells cells = cells_of(line, format.separator);
        const Cells above = i > 0 ? cells_of(lines.ahead[i - 1].text, format.separator) : Cells();
        if (is_past_a_misfit ? shape_of(line).values == model.values && cells.size() == format.columns.size()
                             : belongs_to_table(cells, above, format)) {
            first = i;
        } else if (model.has_words && (model.values[0] == 0 || cells.size() < format.columns.size() ||
                                       line == lines.ahead[0].text)) {
            // A stray line must not turn the rows above it into settings.
            is_past_a_misfit = true;
        } else {
            break;
        }
    }
    return first;
}

std::vector<std::string> names_in(std::string_view line, char separator) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(separator == blanks ? "#%; " : "#%")));
    std::vector<std::string> names;
    for (const std::string_view cell : cells_of(line, separator)) {
        if (separator == blanks && (cell.starts_with('(') || cell.starts_with('[')) && !names.empty() &&
            is_letter(names.back()[0])) {
            names.back().append(1, blanks).append(cell);
        } else {
            names.emplace_back(cell);
        }
    }
    return names;
}

/// Takes the two lines above the row `first` as names and units, unless they are titles or settings.
void read_headings(const Lines& lines, std::size_t first, TableFormat& format) {
    const std::size_t width = format.columns.size();
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = first; i-- > 0 && rows.size() < 2;) {
        const std::string& line = lines.ahead[i].text;
        if (line.find_first_not_of("-=_ \t") == line.npos) continue;
        std::vector<std::string> names = names_in(line, format.separator);
        if (names.size() == 1 && format.separator == '\t' && names_in(line, blanks).size() == width)
            names = names_in(line, blanks);
        if (names.size() < width && (!rows.empty() || names.size() < 2)) break;
        names.resize(std::max(width, names.size()));
        rows.insert(rows.begin(), std::move(names));
    }
    for (const auto& names : rows) {
        // "Gain,10" does not name a signal, though "Time,10,20" names a time.
        const bool is_setting =
            width > 1 && is_value(names[1]) && format.columns[1].content != Content::nothing;
        for (std::size_t i = 0; i < width; ++i) {
            Heading heading = format.columns[i].heading;
            heading.read(names[i]);
            if (!is_setting || (heading.meaning == Meaning::time && content_of(names[1]) != Content::dates))
                format.columns[i].heading = heading;
            format.columns[i].names.push_back(names[i]);
        }
    }
    // A setting may also stand beside the headings, with its value below its name.
    for (std::size_t i = 0; rows.size() == 2 && i < std::min(rows[0].size(), rows[1].size()); ++i)
        format.settings.read(rows[0][i] + ' ' + rows[1][i]);
}

void set_columns(TableFormat& format, const Line& row, const Lines& lines) {
    format.typical_line = row.number;
    const Cells cells = cells_of(row.text, format.separator);
    if (cells.size() > limits::channels) {
        lines.fail(
            row.number,
            fmt::format("{} columns are more than the limit of {}. Put each sample on a line of its own",
                        cells.size(), limits::channels));
    }
    for (const std::string_view cell : cells) {
        Content content = content_of(cell);
        // "1.5 V" is a number that was meant to be read.
        const bool starts_with_number = parse_number(cell.substr(0, cell.rfind(' '))).has_value();
        if (content == Content::words && (starts_with_number || resembles_a_number(cell)))
            content = Content::numbers;
        format.columns.push_back({content, std::string(cell)});
    }
}

}  // namespace

bool is_row_of_several(std::string_view line) {
    const Shape shape = shape_of(line);
    return !shape.has_words && shape.values.size() > 1;
}

TableFormat find_table(Lines& lines, const InputOptions& options) {
    const std::size_t typical = find_typical_row(lines);
    const Line row = lines.ahead[typical];
    TableFormat format{shape_of(row.text).separator};
    if (format.separator == ',' && has_doubtful_comma(cells_of(row.text, no_separator).front()) &&
        !(options.channels || !options.column.empty() ? options.channels != 1
                                                      : comma_separates(lines, typical)))
        format.separator = no_separator;
    const auto cells_at = [&](std::size_t i) {
        return i < lines.ahead.size() ? cells_of(lines.ahead[i].text, format.separator) : Cells();
    };
    set_columns(format, row, lines);
    const std::size_t first = find_first_row(lines, typical, format);
    if (const Cells top = cells_at(0); first == 0 && top.size() > 2 && !top.front().empty() &&
                                       (numbers_its_columns(top, 0) || numbers_its_columns(top, 1)))
        lines.fail(lines.ahead[0].number, "it could be a heading or a row. Put a line of names at the top");
    for (std::size_t i = 0; i < typical; ++i) {
        if (i < first || format.columns.front().content == Content::nothing)
            format.settings.read(lines.ahead[i].text);
    }
    read_headings(lines, first, format);

    // The first of a column of complex numbers is often real.
    const bool is_single_row = !lines.reach(typical + 1) && first == typical;
    for (const std::size_t i : {typical, typical + 1}) {
        for (const std::string_view cell : cells_at(i))
            format.has_complex_cells |= parse_complex(cell).has_value();
    }
    lines.ahead.erase(lines.ahead.begin(), lines.ahead.begin() + first);
    if (is_single_row && options.column.empty() && format.columns.front().names.empty() &&
        format.columns.front().content == Content::numbers) {
        lines.ahead.clear();
        for (Column& column : format.columns) lines.ahead.push_back({row.number, std::move(column.example)});
        format.separator = no_separator;
        format.columns.resize(1);
    }
    return format;
}

}  // namespace fftpipe::text
