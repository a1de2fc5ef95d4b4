#include "io/text/time_column.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "io/ascii.hpp"

namespace fftpipe::text {
namespace {

struct TimeUnit {
    std::string_view name;
    double seconds;
};

// Micro is also spelled with the micro sign and with mu in UTF-8, and with the micro sign in Latin-1.
constexpr auto time_units = std::to_array<TimeUnit>({
    {"s", 1},
    {"sec", 1},
    {"second", 1},
    {"ms", 1e-3},
    {"msec", 1e-3},
    {"milli", 1e-3},
    {"millisec", 1e-3},
    {"millisecond", 1e-3},
    {"us", 1e-6},
    {"usec", 1e-6},
    {"micro", 1e-6},
    {"microsec", 1e-6},
    {"microsecond", 1e-6},
    {"\xC2\xB5s", 1e-6},
    {"\xCE\xBCs", 1e-6},
    {"\xB5s", 1e-6},
    {"ns", 1e-9},
    {"nsec", 1e-9},
    {"nano", 1e-9},
    {"nanosecond", 1e-9},
    {"ps", 1e-12},
    {"picosecond", 1e-12},
    {"fs", 1e-15},
    {"min", 60},
    {"minute", 60},
    {"h", 3600},
    {"hr", 3600},
    {"hour", 3600},
    {"day", 86400},
});
constexpr auto time_words =
    std::to_array<std::string_view>({"time", "timestamp", "elapsed", "zeit", "temps", "tiempo"});
constexpr auto no_clock_words =
    std::to_array<std::string_view>({"index", "idx", "sequence", "row", "tick", "date", "datetime", "datum",
                                     "week", "month", "year", "jd", "mjd"});

/// Rows after which a column that does not rise is taken for a channel, so that it can stream.
constexpr std::uint64_t rows_to_settle = 32;

/// In lower case, and split at camel case: "timeMs" and "Time (ms)" give the same.
std::vector<std::string> words_of(std::string_view heading) {
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < heading.size(); ++i) {
        const char letter = heading[i];
        const bool in_word = is_letter(letter) || static_cast<unsigned char>(letter) >= 0x80;
        const bool is_hump = words.back().size() > 2 && letter <= 'Z' && heading[i - 1] >= 'a';
        if ((!in_word || is_hump) && !words.back().empty()) words.emplace_back();
        if (in_word) words.back() += lower_case({&letter, 1});
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

bool spells(std::string_view word, std::string_view name) {
    return word == name ||
           (name.size() > 1 && word.ends_with('s') && word.substr(0, word.size() - 1) == name);
}

template <typename Names>
bool mentions(const std::vector<std::string>& words, const Names& names) {
    return std::ranges::find_first_of(words, names, spells) != words.end();
}

std::optional<double> unit_named(std::string_view word) {
    const auto unit =
        std::ranges::find_if(time_units, [&](const TimeUnit& known) { return spells(word, known.name); });
    return unit == time_units.end() ? std::nullopt : std::optional(unit->seconds);
}

/// What stands in brackets at the end of a heading, or after a slash. Empty for nothing.
std::vector<std::string> bracketed_words(std::string_view heading) {
    const std::size_t start = heading.find_first_of("([/");
    return start == std::string_view::npos ? std::vector<std::string>() : words_of(heading.substr(start));
}

}  // namespace

TimeColumn::TimeColumn(const TableFormat& format, std::size_t column, bool is_first)
    : column_(column), is_first_(is_first) {
    // Names stand above units, and the nearest row has the last word.
    for (auto row = format.headings.rbegin(); row != format.headings.rend(); ++row)
        read_heading((*row)[column]);
}

void TimeColumn::read_heading(const std::string& heading) {
    const std::vector<std::string> words = words_of(heading);
    if (words.empty() || heading.find('=') != std::string::npos) return;
    const std::vector<std::string> bracketed = bracketed_words(heading);
    const bool says_time = mentions(words, time_words);
    const bool is_rate = bracketed.size() > 1 && heading.find('/') != std::string::npos;  // such as m/s
    auto unit = is_rate ? std::nullopt : unit_named(words.back());
    for (std::size_t i = 0; says_time && !unit && i < words.size(); ++i) unit = unit_named(words[i]);
    if (unit) {
        stated_unit_ = unit;
        // A lone "s" or "h" may as well name a channel.
        const bool is_plain = words.size() == 1 ? words.back().size() > 3 : words.front() == "t";
        if (says_time || is_plain) meaning_ = Meaning::time;
    } else if (mentions(words, no_clock_words)) {
        meaning_ = Meaning::no_clock;
    } else if (!bracketed.empty()) {
        meaning_ = says_time ? Meaning::no_clock : Meaning::other_unit;
    } else if (says_time) {
        meaning_ = Meaning::time;
    } else if (words.back() == "hz" || words.front().starts_with("freq") || spells(words.back(), "sample")) {
        meaning_ = Meaning::other_unit;
    }
}

void TimeColumn::add(double value) {
    if (count_++ == 0) {
        first_ = value;
    } else {
        const double step = value - last_;
        rises_ += step > 0 ? 1 : 0;
        least_step_ = std::min(least_step_, step);
        greatest_step_ = std::max(greatest_step_, step);
    }
    last_ = value;
    all_integers_ = all_integers_ && value == std::trunc(value);
}

bool TimeColumn::is_axis() const {
    // Times that were rounded may repeat.
    return is_axis_by_name() || (least_step_ >= 0 && 2 * rises_ >= count_ && rises_ > 0);
}

bool TimeColumn::is_settled() const {
    return meaning_ == Meaning::no_clock || (!is_axis() && (least_step_ < 0 || count_ >= rows_to_settle));
}

std::optional<double> TimeColumn::seconds_a_unit() const {
    if (meaning_ == Meaning::no_clock || meaning_ == Meaning::other_unit) return std::nullopt;
    if (stated_unit_) return stated_unit_;
    const bool counts_rows =
        all_integers_ && least_step_ == 1 && last_ - first_ < 1.5 * static_cast<double>(count_);
    // Such as 20240131, or Unix time in some fraction of a second.
    const bool is_calendar = first_ > 1e11 || (all_integers_ && first_ > 1e7);
    if ((counts_rows && meaning_ != Meaning::time) || is_calendar) return std::nullopt;
    return 1;
}

std::optional<double> TimeColumn::rate(const std::string& name, Reporter& reporter) const {
    const auto unit = seconds_a_unit();
    if (!unit || count_ < 2) return std::nullopt;
    const double span = last_ - first_;
    const double step = span / static_cast<double>(count_ - 1);
    const double rate = 1 / (step * *unit);
    if (least_step_ < 0 || !std::isnormal(rate)) {
        reporter.warning(fmt::format(
            "{}: the times in column {} do not rise throughout, so they give no rate. State it with --rate",
            name, column_ + 1));
        return std::nullopt;
    }
    const double spread = greatest_step_ - least_step_;
    if (spread > 0.2 * step) {
        reporter.warning(
            fmt::format("{}: the time steps in column {} are uneven, from {:.3g} to {:.3g} s. Their mean "
                        "gives the rate of {:.6g} Hz",
                        name, column_ + 1, least_step_ * *unit, greatest_step_ * *unit, rate));
        return rate;
    }
    // Rounded times make 44100 come out as 44099.9998.
    const double uncertainty = std::min(1e-4, spread / span + 1e-14);
    return std::abs(rate - std::round(rate)) <= uncertainty * rate ? std::round(rate) : rate;
}

}  // namespace fftpipe::text
