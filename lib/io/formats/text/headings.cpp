#include "io/formats/text/headings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "core/ascii.hpp"
#include "io/formats/text/cells.hpp"

namespace fftpipe::text {
namespace {

using Words = std::vector<std::string>;
/// Spellings between spaces, and the size of the unit.
using Unit = std::pair<std::string_view, double>;

// Micro is also spelled with the micro sign and with mu in UTF-8, and with the micro sign in Latin-1.
constexpr auto time_units = std::to_array<Unit>({
    {" s sec second ", 1},
    {" ms msec milli millisec millisecond ", 1e-3},
    {" us usec micro microsec microsecond \xC2\xB5s \xCE\xBCs \xB5s ", 1e-6},
    {" ns nsec nano nanosecond ", 1e-9},
    {" ps picosecond ", 1e-12},
    {" fs ", 1e-15},
    {" min minute ", 60},
    {" h hr hour ", 3600},
    {" day ", 86400},
});
constexpr auto rate_units = std::to_array<Unit>({
    {" hz sa sps ", 1},
    {" k khz ks ksa ksps ", 1e3},
    {" m mhz ms msa msps ", 1e6},
    {" g ghz gs gsa gsps ", 1e9},
});
constexpr std::string_view time_words = " time timestamp elapsed uptime zeit temps tiempo tempo tijd ";
constexpr std::string_view counter_words =
    " index idx sequence row tick date datetime datum week month year jd mjd ";
constexpr std::string_view axis_words = " sample frame position distance depth wavelength freq frequency ";
constexpr std::string_view step_names =
    " sampleinterval samplinginterval sampleperiod samplingperiod sampletime timeinterval interval timestep "
    "increment xincrement timeincrement xinc tinc deltax deltat dt hresolution signalresolution ";
constexpr std::string_view rate_names =
    " samplerate samplingrate samplefrequency samplingfrequency samplingfreq scanrate rate fs ";

/// In lower case, and split at camel case: "timeMs" and "Time (ms)" give the same.
Words words_of(std::string_view text) {
    Words words(1);
    // No name is longer, and a line may have megabytes.
    for (std::size_t i = 0; i < std::min<std::size_t>(text.size(), 256); ++i) {
        const bool is_wide_bracket = text.substr(i, 2) == "\xEF\xBC";
        const bool in_word = !is_wide_bracket && (is_letter(text[i]) || (text[i] & 0x80) != 0);
        const bool is_hump = words.back().size() > 2 && text[i] <= 'Z' && text[i] > 0 && text[i - 1] >= 'a';
        if ((!in_word || is_hump) && !words.back().empty()) words.emplace_back();
        if (in_word) words.back() += lower_case(text.substr(i, 1));
        if (is_wide_bracket) i += 2;
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// Whether `list` has any of `words`, in the singular or the plural.
bool mentions(const Words& words, std::string_view list) {
    const auto has = [&](const std::string& form) { return list.find(' ' + form + ' ') != list.npos; };
    return std::ranges::any_of(words, [&](const std::string& word) {
        return has(word) || (word.size() > 3 && word.ends_with('s') && has(word.substr(0, word.size() - 1)));
    });
}

std::optional<double> unit_in(const Words& words, std::span<const Unit> units) {
    const auto unit =
        std::ranges::find_if(units, [&](const Unit& one) { return mentions(words, one.first); });
    return unit == units.end() ? std::nullopt : std::optional(unit->second);
}

bool has_unit(const Words& words) {
    return unit_in(words, time_units) || unit_in(words, rate_units);
}

/// The rate that a setting states, from the words before its number and the text after it. Otherwise 0.
double stated_rate(Words name, double number, std::string_view after) {
    Words unit = words_of(after);
    // A word in the next cell may be the name of another setting.
    if (after.find_first_of(",;\t\")") == 0 && !has_unit(unit)) unit.clear();
    // As in "Sample rate (kHz)" and "Sample Interval,CH1:".
    for (; name.size() > 1 && (has_unit({name.back()}) || mentions({name.back()}, " in ch analog "));
         name.pop_back()) {
        if (has_unit({name.back()})) unit.insert(unit.begin(), name.back());
    }
    if (name.empty()) return 0;
    const Words key{(name.size() > 1 ? name[name.size() - 2] : "") + name.back()};
    const bool is_rate = mentions(key, rate_names) || name.back() == "samplerate";
    if (!is_rate && !mentions(key, step_names)) return 0;
    // A whole step may count anything.
    if (unit.empty()) return is_rate ? number : number != std::trunc(number) ? 1 / number : 0;
    // "MS/s" is a rate, and "ms" a step whatever the setting is called.
    const bool is_per_second = unit.size() > 1 && unit_in({unit[1]}, time_units) == 1;
    if (const auto seconds = unit_in({unit[0]}, time_units); seconds && !is_per_second)
        return 1 / (number * *seconds);
    const double hertz = unit_in({unit[0]}, rate_units).value_or(is_per_second ? 1 : 0);
    return is_rate ? number * (after.find("mHz") != after.npos ? 1e-3 : hertz) : 0;
}

}  // namespace

void Heading::read(std::string_view cell) {
    const Words words = words_of(cell);
    if (words.empty() || cell.find('=') != cell.npos) return;
    const Words bracketed = words_of(cell.substr(std::min(cell.size(), cell.find_first_of("([/"))));
    const bool says_time = mentions(words, time_words);
    const bool is_t = words.front() == "t" && (words.size() > 1 || cell.starts_with('t'));
    const bool is_spelled_out = words.back().size() > 3;
    const auto seconds = unit_in(says_time ? words : Words{words.back()}, time_units);
    // Neither "speed (m/s)" nor "temp_min" is a time.
    const bool only_looks_so = (bracketed.size() > 1 && cell.find('/') != cell.npos) ||
                               (seconds >= 60 && bracketed.empty() && !is_spelled_out);
    if (seconds && (says_time || is_t || !only_looks_so)) {
        *this = {Meaning::time, is_plain || says_time || is_t || (words.size() == 1 && is_spelled_out),
                 seconds};
    } else if (mentions(words, counter_words) || (says_time && !bracketed.empty())) {
        *this = {Meaning::index, words.size() == 1 || says_time};
    } else if (says_time || (is_t && words.size() == 1)) {
        *this = {Meaning::time, says_time, unit};
    } else if (mentions(words, axis_words) || (words.front() == "x" && !bracketed.empty())) {
        if (!is_plain) *this = {Meaning::index};
    } else if (!is_plain && (words.front() != "x" || !mentions({words.back()}, " x axis value "))) {
        if (meaning == Meaning::unnamed || !bracketed.empty()) *this = {Meaning::signal};
    }
}

bool head_complex_parts(std::string_view real, std::string_view imaginary) {
    const Words first = words_of(real), second = words_of(imaginary);
    const auto [a, b] = std::ranges::mismatch(first, second);
    return a != first.end() && b != second.end() && std::equal(a + 1, first.end(), b + 1, second.end()) &&
           mentions({*a + '/' + *b}, " i/q re/im real/imag real/imaginary inphase/quadrature ");
}

ChannelHeading channel_heading(const std::vector<std::string>& cells) {
    ChannelHeading heading;
    for (const std::string& cell : cells) {
        if (words_of(cell).empty()) continue;
        const std::size_t bracket = cell.find_last_of("([");
        const bool ends_in_unit = bracket != cell.npos && (cell.ends_with(')') || cell.ends_with(']'));
        if (ends_in_unit) heading.unit = cell.substr(bracket + 1, cell.size() - bracket - 2);
        std::string rest = cell.substr(0, ends_in_unit ? bracket : cell.npos);
        rest.erase(rest.find_last_not_of(' ') + 1);
        if (heading.name.empty()) {
            heading.name = rest;
        } else if (heading.unit.empty()) {
            heading.unit = rest;
        }
    }
    if (mentions({lower_case(heading.unit)}, " volt ")) heading.unit = "V";
    return heading;
}

void Settings::read(std::string_view line) {
    line = line.substr(0, 1024);
    const Words words = words_of(line);
    if (!time_unit && std::ranges::none_of(line, is_digit) && mentions(words, " unit in ") &&
        mentions({words.front()}, " time timestamp horizontal x h unit "))
        time_unit = unit_in({words.back()}, time_units);
    // A line may have several settings. The name of each starts where the number before it ends.
    for (std::size_t name = 0, start = 1; start < line.size() && !rate; ++start) {
        const bool starts_number = is_digit(line[start]) || (line[start] == '.' && start + 1 < line.size() &&
                                                             is_digit(line[start + 1]));
        if (!starts_number || is_letter(line[start - 1]) || is_digit(line[start - 1])) continue;
        const std::string_view before = line.substr(name, start - name);
        const bool commas_separate = before.find(',') != before.npos;
        std::size_t end =
            line.find_first_not_of(commas_separate ? "0123456789.eE+-" : "0123456789.,eE+-", start);
        end = line.find_last_of("0123456789", end) + 1;
        const std::string_view digits = line.substr(start, end - start);
        const std::string_view after =
            line.substr(end, line.find_first_of(",;\t=:0123456789", end + 1) - end);
        const double stated = stated_rate(words_of(before), parse_number(digits).value_or(0), after);
        if (std::isnormal(stated) && !could_group_thousands(digits)) rate = stated;
        name = start = end;
    }
}

}  // namespace fftpipe::text
