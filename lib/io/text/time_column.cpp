#include "io/text/time_column.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "io/ascii.hpp"
#include "io/text/cells.hpp"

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

/// Repeats of one value after which a column is taken for a channel, so that it can stream.
constexpr std::uint64_t repeats_to_settle = 256;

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

std::string fraction_of_a_second_in(std::string_view line) {
    for (const std::string& word : words_of(line)) {
        const double seconds = unit_named(word).value_or(1);
        if (seconds < 1 && seconds >= 1e-9 && word.ends_with('s')) return word;
    }
    return "";
}

TimeColumn::TimeColumn(const TableFormat& format, std::size_t column, bool is_first)
    : column_(column), is_first_(is_first), unit_above_(format.unit_above) {
    // Names stand above units, and the nearest row has the last word.
    for (auto row = format.headings.rbegin(); row != format.headings.rend(); ++row)
        read_heading((*row)[column]);
}

void TimeColumn::read_heading(const std::string& heading) {
    const std::vector<std::string> words = words_of(heading);
    if (words.empty() || heading.find('=') != std::string::npos) return;
    is_headed_t_ = is_headed_t_ || heading == "t";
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
    if (std::isnan(value)) least_step_ = -HUGE_VAL;
    if (count_++ == 0) {
        first_ = value;
    } else {
        const double step = value - last_;
        rises_ += step > 0 ? 1 : 0;
        repeats_ = step == 0 ? repeats_ + 1 : 0;
        most_repeats_ = std::max(most_repeats_, repeats_);
        least_step_ = std::min(least_step_, step);
        greatest_step_ = std::max(greatest_step_, step);
    }
    last_ = value;
    all_integers_ = all_integers_ && value == std::trunc(value);
}

bool TimeColumn::is_axis() const {
    if (is_axis_by_name()) return true;
    if (least_step_ < 0 || rises_ == 0) return false;
    // Times that were rounded repeat, each about as often as the others.
    const bool is_staircase = rises_ >= 8 && most_repeats_ * rises_ <= count_ + rises_;
    return 2 * rises_ >= count_ || is_staircase || (is_first_ && is_headed_t_);
}

bool TimeColumn::is_settled() const {
    return meaning_ == Meaning::no_clock ||
           (!is_axis() && (least_step_ < 0 || repeats_ >= repeats_to_settle));
}

bool TimeColumn::is_beyond_doubt() const {
    const bool is_counter = all_integers_ && least_step_ == 1 && greatest_step_ == 1;
    if (is_counter || is_axis_by_name() || is_headed_as_time() || stated_unit_) return true;
    return meaning_ == Meaning::unknown && (is_calendar() || !is_uneven());
}

/// Such as 20240131, or Unix time in some fraction of a second.
bool TimeColumn::is_calendar() const {
    return first_ > 1e11 || (all_integers_ && first_ > 1e7);
}

std::optional<double> TimeColumn::seconds_a_unit() const {
    if (meaning_ == Meaning::no_clock || meaning_ == Meaning::other_unit) return std::nullopt;
    if (stated_unit_) return stated_unit_;
    const bool counts_rows =
        all_integers_ && least_step_ == 1 && last_ - first_ < 1.5 * static_cast<double>(count_);
    if ((counts_rows && meaning_ != Meaning::time) || is_calendar()) return std::nullopt;
    return 1;
}

std::optional<double> TimeColumn::rate(const std::string& name, Reporter& reporter) const {
    const auto unit = seconds_a_unit();
    if (!unit || count_ < 2) return std::nullopt;
    const double span = last_ - first_;
    const double rate = 1 / (mean_step() * *unit);
    if (least_step_ < 0 || !std::isnormal(rate)) {
        reporter.warning(fmt::format(
            "{}: the times in column {} do not rise throughout, so they give no rate. State it with --rate",
            name, column_ + 1));
        return std::nullopt;
    }
    if (!stated_unit_ && !unit_above_.empty()) {
        reporter.warning(
            fmt::format("{}: column {} was taken as seconds, for a rate of {:.6g} Hz, but a line "
                        "above says {}. If that is its unit, put it in the heading or give --rate",
                        name, column_ + 1, rate, excerpt(unit_above_)));
    }
    const double spread = greatest_step_ - least_step_;
    if (is_uneven()) {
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
