#include "io/text/headings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "io/bytes/ascii.hpp"
#include "io/text/cells.hpp"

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
        if (is_wide_bracket) i = std::min(i + 2, text.size() - 1);
        const bool in_word = !is_wide_bracket && (is_letter(text[i]) || (text[i] & 0x80) != 0);
        const bool is_hump =
            words.back().size() > 2 && text[i] >= 'A' && text[i] <= 'Z' && text[i - 1] >= 'a';
        if ((!in_word || is_hump) && !words.back().empty()) words.emplace_back();
        if (in_word) words.back() += lower_case(text.substr(i, 1));
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// In the singular or the plural.
bool is_among(const std::string& word, std::string_view list) {
    const auto has = [&](const std::string& form) { return list.find(' ' + form + ' ') != list.npos; };
    return has(word) || (word.size() > 3 && word.ends_with('s') && has(word.substr(0, word.size() - 1)));
}

bool mentions(const Words& words, std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

template <typename Units>
std::optional<double> unit_in(const Words& words, const Units& units) {
    const auto unit =
        std::ranges::find_if(units, [&](const Unit& known) { return mentions(words, known.first); });
    return unit == units.end() ? std::nullopt : std::optional(unit->second);
}

/// The rate that a setting states, from the text before its number and the rest of the number's cell.
std::optional<double> stated_rate(std::string_view before, double number, std::string_view after) {
    Words name = words_of(before);
    Words unit = words_of(after);
    unit.resize(std::min<std::size_t>(unit.size(), 2));
    while (name.size() > 1 &&
           (unit_in(Words{name.back()}, time_units) || unit_in(Words{name.back()}, rate_units) ||
            is_among(name.back(), " in ch analog "))) {
        if (!is_among(name.back(), " in ch analog ")) unit.insert(unit.begin(), name.back());
        name.pop_back();
    }
    if (name.empty()) return std::nullopt;
    const std::string key = (name.size() > 1 ? name[name.size() - 2] : "") + name.back();
    const bool is_rate = is_among(key, rate_names);
    if (!is_rate && !is_among(key, step_names) && !is_among(name.back(), " samplerate ")) return std::nullopt;
    // A whole step may count anything.
    if (unit.empty())
        return is_rate ? number : number != std::trunc(number) ? std::optional(1 / number) : std::nullopt;
    // "MS/s" is a rate, and "ms" a step whatever the setting is called.
    const bool is_per_second = unit.size() > 1 && is_among(unit[1], " s sec second ");
    const Words first{unit.front()};
    if (const auto seconds = unit_in(first, time_units); seconds && !is_per_second)
        return 1 / (number * *seconds);
    const auto hertz = unit_in(first, rate_units);
    if (!is_rate || (!hertz && !is_per_second)) return std::nullopt;
    return number * (after.find("mHz") != after.npos ? 1e-3 : hertz.value_or(1));
}

}  // namespace

void Heading::read(std::string_view cell) {
    const Words words = words_of(cell);
    if (words.empty() || cell.find('=') != cell.npos) return;
    const Words bracketed = words_of(cell.substr(std::min(cell.size(), cell.find_first_of("([/"))));
    const bool says_time = mentions(words, time_words);
    const bool is_t = words.front() == "t" && (words.size() > 1 || cell.starts_with('t'));
    auto seconds = unit_in(says_time ? words : Words{words.back()}, time_units);
    // Neither "speed (m/s)" nor "temp_min" is a time.
    const bool is_ratio = bracketed.size() > 1 && cell.find('/') != cell.npos;
    if (!says_time && !is_t && (is_ratio || (seconds >= 60 && bracketed.empty() && words.back().size() < 4)))
        seconds.reset();
    if (seconds) {
        is_plain = is_plain || says_time || is_t || (words.size() == 1 && words.back().size() > 3);
        meaning = Meaning::time;
        unit = seconds;
    } else if (mentions(words, counter_words) || (says_time && !bracketed.empty())) {
        *this = {Meaning::index, words.size() == 1 || says_time};
    } else if (says_time || (is_t && words.size() == 1)) {
        *this = {Meaning::time, says_time, unit};
    } else if (mentions(words, axis_words) || (words.front() == "x" && !bracketed.empty())) {
        if (!is_plain) *this = {Meaning::index};
    } else if (!is_plain && (words.front() != "x" || !is_among(words.back(), " x axis value "))) {
        if (meaning == Meaning::unnamed || !bracketed.empty()) *this = {Meaning::signal};
    }
}

bool head_complex_parts(std::string_view real, std::string_view imaginary) {
    const Words first = words_of(real);
    const Words second = words_of(imaginary);
    const auto [a, b] = std::ranges::mismatch(first, second);
    return a != first.end() && b != second.end() && std::equal(a + 1, first.end(), b + 1, second.end()) &&
           is_among(*a + '/' + *b, " i/q re/im real/imag real/imaginary inphase/quadrature ");
}

void Settings::read(std::string_view line) {
    line = line.substr(0, 1024);
    const Words words = words_of(line);
    if (words.size() > 1 && std::ranges::none_of(line, is_digit) && mentions(words, " unit in ") &&
        mentions({words.front()}, " time timestamp horizontal x h unit "))
        time_unit = time_unit ? time_unit : unit_in(Words{words.back()}, time_units);
    for (std::size_t name = 0, at = 1; at < line.size() && !rate; ++at) {
        if (!is_digit(line[at]) || is_letter(line[at - 1]) || is_digit(line[at - 1])) continue;
        const std::size_t start = line[at - 1] == '.' ? at - 1 : at;
        const std::string_view before = line.substr(name, start - std::min(name, start));
        const bool commas_separate = before.find(',') != before.npos;
        at = std::min(line.size(),
                      line.find_first_not_of(commas_separate ? "0123456789.eE+-" : "0123456789.,eE+-", at));
        while (!is_digit(line[at - 1])) --at;
        name = at;
        const std::string_view digits = line.substr(start, at - start);
        // The unit is in the number's cell, or is all of the next one.
        std::string_view after = line.substr(at, line.find_first_of(",;\t=:0123456789", at + 1) - at);
        const Words next = words_of(after);
        if (!after.empty() && !is_letter(after[0]) && after[0] != ' ' && (after[0] & 0x80) == 0 &&
            !unit_in(next, time_units) && !unit_in(next, rate_units))
            after = {};
        const auto number = could_group_thousands(digits) ? std::nullopt : parse_number(digits);
        const auto stated = number ? stated_rate(before, *number, after) : std::nullopt;
        if (stated && std::isnormal(*stated)) rate = stated;
    }
}

}  // namespace fftpipe::text
