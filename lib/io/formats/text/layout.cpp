// A typical row gives the columns. The table reaches up from it as far as the lines fit them, and what
// stands above that is headings and settings.
#include "io/formats/text/layout.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/limits.hpp"
#include "io/formats/text/cells.hpp"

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
    const bool has_wide_digit = cell.starts_with("\xEF\xBC") && cell.size() > 2 && (cell[2] & 0xF0) == 0x90;
    return has_wide_digit || (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) ||
           std::ranges::count(Cells{"na", "n/a", "#n/a", "null"}, lower_case(cell)) > 0 ||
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

/// Where the values of a line are, under the first separator that leaves no words, or else any number.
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
        const auto has = [&](Content content) { return std::ranges::count(cells, content, content_of) > 0; };
        if (!has(Content::numbers) || (cells.front().empty() && numbers_its_columns(cells, 0))) continue;
        Shape shape{separator, {}, has(Content::words)};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (is_value(cells[i])) shape.values.push_back(i);
        }
        if (!shape.has_words) return shape;
        if (with_words.values.empty() && (separator != blanks || line.find_first_of(",;|") == line.npos))
            with_words = shape;
    }
    return with_words;
}

/// The first line of values alone. Failing that, the fullest of the longest run of lines that are alike.
std::size_t find_typical_row(Lines& lines) {
    constexpr std::size_t longer_than_settings = 200;
    std::size_t run = 0, longest = 0, fullest = 0, best = 0;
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
    lines.fail_at(line.number,
                  "neither {} nor a line above it is a row of numbers. If the input is raw samples, give "
                  "their type with `from`",
                  excerpt(line.text));
}

/// Whether "12,5" in the row `first` is two integers or one number. The options, the rows that follow or the
/// heading settle it.
bool comma_separates(Lines& lines, std::size_t first, const InputOptions& options) {
    std::vector<double> counts;
    for (std::size_t i = first; i < first + 100 && lines.reach(i); ++i) {
        const std::string_view row = cells_of(lines.ahead[i].text, no_separator).front();
        const std::size_t comma = row.find(',');
        if (comma == row.npos) return false;
        if (content_of(row) != Content::numbers || !is_digit(row[comma + 1])) return true;
        if (options.channels || !options.column.empty()) return options.channels != 1;
        const bool leading_zero = row[comma + 1] == '0' && comma + 2 < row.size();
        if (leading_zero || row.starts_with("-0,") || row.find_first_of("eE") != row.npos) return false;
        counts.push_back(parse_number(row.substr(0, comma)).value_or(0));
    }
    const auto breaks_step = [&](double a, double b) { return b <= a || b - a != counts[1] - counts[0]; };
    if (counts.size() > 2 && std::ranges::adjacent_find(counts, breaks_step) == counts.end()) return true;
    if (first > 0) return cells_of(lines.ahead[first - 1].text, ',').size() > 1;
    lines.fail_at(lines.ahead[first].number,
                  "{} could be one number or two. Give `channels` 1 for a decimal comma, or `channels` 2",
                  excerpt(lines.ahead[first].text));
}

/// A damaged row counts, so that it is reported rather than skipped. `above` is the line before it.
bool belongs_to_table(const Cells& cells, const Cells& above, const std::vector<Column>& columns) {
    std::vector<std::size_t> values;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].content >= Content::dates) values.push_back(i);
    }
    const auto fits = [&](std::size_t i) {
        return i < cells.size() && content_of(cells[i]) == columns[i].content;
    };
    if (cells.size() <= values[0] || (cells.front().empty() && numbers_its_columns(cells, 0))) return false;
    if (std::ranges::all_of(values, fits)) return true;
    const std::string_view lead = cells[values[0]];
    const bool is_full = cells.size() == columns.size();
    const bool is_below_names = above.size() >= columns.size() && std::ranges::none_of(above, is_value);
    if (fits(values[0]) || resembles_a_number(lead)) return is_full || is_below_names;
    if (!is_full || !is_below_names) return false;
    if (columns.size() == 1) {
        // As "about 0.5" is. "dt 0.5" is a setting, and "Channel 1" a name.
        const Cells words = cells_of(lead, blanks);
        Settings settings;
        settings.read(lead);
        return words.size() == 2 && std::ranges::all_of(words[0], is_letter) &&
               words[1].find('.') != lead.npos && parse_number(words[1]) && !settings.rate;
    }
    // A setting, as in "Gain,10", has a plain name and does not stand below "Time".
    Heading heading;
    heading.read(above[values[0]]);
    const auto is_no_name = [](char letter) { return is_digit(letter) || (letter & 0x80) != 0; };
    return std::ranges::any_of(values, fits) &&
           (heading.meaning == Meaning::time || std::ranges::any_of(lead, is_no_name));
}

std::size_t find_first_row(const Lines& lines, std::size_t typical, const TableLayout& layout) {
    const Shape model = shape_of(lines.ahead[typical].text);
    std::size_t first = typical;
    bool is_past_a_misfit = false;
    for (std::size_t i = typical; i-- > 0;) {
        const std::string& line = lines.ahead[i].text;
        if (is_comment(line)) continue;
        const Cells cells = cells_of(line, layout.separator);
        const Cells above = i > 0 ? cells_of(lines.ahead[i - 1].text, layout.separator) : Cells();
        if (is_past_a_misfit ? shape_of(line).values == model.values && cells.size() == layout.columns.size()
                             : belongs_to_table(cells, above, layout.columns)) {
            first = i;
            continue;
        }
        // Among rows with words, a stray line or a repeated heading must not turn those above into settings.
        is_past_a_misfit = model.has_words && (model.values[0] == 0 || cells.size() < layout.columns.size() ||
                                               line == lines.ahead[0].text);
        if (!is_past_a_misfit) break;
    }
    return first;
}

/// Between blanks, a unit in brackets belongs to the name before it.
std::vector<std::string> names_in(std::string_view line, char separator) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(separator == blanks ? "#%; " : "#%")));
    std::vector<std::string> names;
    for (const std::string_view cell : cells_of(line, separator)) {
        const bool is_unit = separator == blanks && cell.find_first_of("([") == 0 && !names.empty() &&
                             is_letter(names.back()[0]);
        (is_unit ? names.back() += blanks : names.emplace_back()) += cell;
    }
    return names;
}

/// Takes the two lines above the row `first` as names and units, unless they are titles or settings.
void read_headings(const Lines& lines, std::size_t first, TableLayout& layout) {
    std::vector<Column>& columns = layout.columns;
    const std::size_t width = columns.size();
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = first; i-- > 0 && rows.size() < 2;) {
        const std::string& line = lines.ahead[i].text;
        if (line.find_first_not_of("-=_ \t") == line.npos) continue;
        std::vector<std::string> names = names_in(line, layout.separator);
        if (names.size() == 1 && layout.separator == '\t' && names_in(line, blanks).size() == width)
            names = names_in(line, blanks);
        if (names.size() < width && (!rows.empty() || names.size() < 2)) break;
        names.resize(std::max(width, names.size()));
        rows.insert(rows.begin(), std::move(names));
    }
    for (const auto& names : rows) {
        // "Gain,10" and "Time,10:45" do not name a column, though "Time,10,20" does.
        const bool is_setting = width > 1 && is_value(names[1]) && columns[1].content != Content::nothing;
        for (std::size_t i = 0; i < width; ++i) {
            Heading heading = columns[i].heading;
            heading.read(columns[i].names.emplace_back(names[i]));
            if (!is_setting || (heading.meaning == Meaning::time && content_of(names[1]) != Content::dates))
                columns[i].heading = heading;
        }
    }
    // A setting may also stand beside the headings, with its value below its name.
    for (std::size_t i = 0; rows.size() == 2 && i < std::min(rows[0].size(), rows[1].size()); ++i)
        layout.settings.read(rows[0][i] + ' ' + rows[1][i]);
}

}  // namespace

TableLayout find_layout(Lines& lines, const InputOptions& options) {
    const std::size_t typical = find_typical_row(lines);
    TableLayout layout{shape_of(lines.ahead[typical].text).separator, lines.ahead[typical].number};
    if (layout.separator == ',' && !comma_separates(lines, typical, options)) layout.separator = no_separator;
    const auto cells_at = [&](std::size_t i) {
        return lines.reach(i) ? cells_of(lines.ahead[i].text, layout.separator) : Cells();
    };
    const Cells cells = cells_at(typical);
    if (cells.size() > limits::channels) {
        lines.fail_at(layout.typical_line,
                      "{} columns are more than the limit of {}. Put each sample on a line of its own",
                      cells.size(), limits::channels);
    }
    for (const std::string_view cell : cells) {
        // "1.5 V" is a number that was meant to be read.
        const bool was_meant = parse_number(cell.substr(0, cell.rfind(' '))) || resembles_a_number(cell);
        const Content content = content_of(cell);
        layout.columns.push_back(
            {content == Content::words && was_meant ? Content::numbers : content, std::string(cell)});
    }
    const std::size_t first = find_first_row(lines, typical, layout);
    if (const Cells top = cells_at(0); first == 0 && top.size() > 2 && !top.front().empty() &&
                                       (numbers_its_columns(top, 0) || numbers_its_columns(top, 1)))
        lines.fail_at(lines.ahead[0].number,
                      "it could be a heading or a row. Put a line of names at the top");
    // Settings may go on beside the first rows.
    for (std::size_t i = 0; i < (cells.front().empty() ? typical : first); ++i)
        layout.settings.read(lines.ahead[i].text);
    read_headings(lines, first, layout);
    // The first of a column of complex numbers is often real.
    for (const Cells& row : {cells, cells_at(typical + 1)})
        layout.has_complex_cells |= std::ranges::any_of(row, [](auto cell) { return !!parse_complex(cell); });

    lines.ahead.erase(lines.ahead.begin(), lines.ahead.begin() + first);
    // A single row without a heading is one signal, so it is stood on end.
    if (lines.ahead.size() == 1 && options.column.empty() && layout.columns.front().names.empty() &&
        layout.columns.front().content == Content::numbers) {
        lines.ahead.clear();
        for (const Column& column : layout.columns)
            lines.ahead.push_back({layout.typical_line, column.example});
        layout.separator = no_separator;
        layout.columns.resize(1);
    }
    return layout;
}

}  // namespace fftpipe::text
