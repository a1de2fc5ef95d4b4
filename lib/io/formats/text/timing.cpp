#include "io/formats/text/timing.hpp"

#include <numeric>

#include "io/formats/text/interpolation.hpp"

namespace fftpipe::text {
namespace {

/// The grid has at most this many points for each row.
constexpr double most_growth = 16;
/// More seconds than these count from 1970 or the like. Such times are dates, which count from the first row.
constexpr double earliest_date = 1e8;

/// The seconds in a unit of `axis`, where there is evidence. Whole numbers could be ticks of any length.
std::optional<double> unit_of(const Trend& axis, const Table& table) {
    const bool is_unnamed = axis.heading.meaning == Meaning::unnamed;
    if (is_unnamed ? axis.counts_rows() : axis.heading.meaning != Meaning::time) return std::nullopt;
    if (axis.column == table.date_column) return table.has_vague_dates() ? std::nullopt : std::optional(1.0);
    if (axis.heading.unit) return axis.heading.unit;
    if (table.layout.settings.time_unit) return table.layout.settings.time_unit;
    // A spreadsheet counts days from 1900. Seconds in that range show by a step such as 0.01 or 0.25.
    const double two_digits = std::pow(10, 1 - std::floor(std::log10(axis.mean_step()))) * axis.mean_step();
    const bool may_be_days =
        axis.first > 36500 && axis.first < 55000 && std::abs(std::remainder(two_digits, 5.0)) > 0.1;
    // Seconds since 1970 stay below this.
    return axis.is_whole || may_be_days || axis.first > 1e11 ? std::nullopt : std::optional(1.0);
}

/// About the worth of the last digit, in a column that is printed like `example` and reaches `largest`.
double last_digit(std::string_view example, double largest) {
    const std::size_t point = example.find_last_of(".,"), exponent = example.find_first_of("eE");
    const std::size_t decimals =
        point == example.npos ? 0 : example.substr(point, exponent - point).size() - 1;
    return std::pow(0.1, decimals) * (exponent == example.npos ? 1 : largest);
}

/// The step of times that are even but for rounding or slight jitter. They must not fall.
std::optional<double> even_step(Table& table, const Trend& clock) {
    const auto count = static_cast<double>(clock.count);
    if (clock.spread() * count < clock.mean_step()) return clock.mean_step();
    // The straight line of least squares, and how far the times stray from it.
    const auto time = [&](std::uint64_t i) { return table.kept[i][clock.column] - clock.first; };
    const auto place = [&](std::uint64_t i) { return static_cast<double>(i) - (count - 1) / 2; };
    const double digit = clock.spread();
    double mean = 0, step = 0, worst = 0, squares = 0, shortest = 0, longest = 0, before = NAN;
    for (std::uint64_t i = 0; i < clock.count; ++i) {
        const double now = time(i), gone = now - std::exchange(before, now);
        mean += now / count;
        step += place(i) * now;
        shortest += gone < clock.least.size + 0.01 * digit ? 1 : 0;
        longest += gone > clock.greatest.size - 0.01 * digit ? 1 : 0;
    }
    step *= 12 / (count * (count * count - 1));
    for (std::uint64_t i = 0; i < clock.count; ++i) {
        const double stray = (time(i) - mean) / step - place(i);
        worst = std::max(worst, std::abs(stray));
        squares += stray * stray;
    }
    if (worst < 0.5 && std::sqrt(squares / count) < 0.07) return step;

    // Rounding leaves steps of two neighbouring multiples of the last digit. One or two long ones are gaps.
    const bool is_rounded = std::abs(std::remainder(clock.least.size, digit)) <= 0.05 * clock.least.size &&
                            worst * step <= 0.6 * digit && shortest > 2 && longest > 2;
    // So are doubled steps, where the times are printed finely enough to have shown anything else.
    const double printed =
        last_digit(table.layout.columns[clock.column].example, std::max(-clock.first, clock.last));
    const bool skips_rows = std::round(clock.least.size / digit) == 1 && digit > 30 * printed &&
                            clock.column != table.date_column;
    return is_rounded && !skips_rows ? std::optional(step) : std::nullopt;
}

/// Sorted, and without those of 0.
std::vector<double> steps_of(const std::vector<double>& times) {
    std::vector<double> steps(times.size());
    std::adjacent_difference(times.begin(), times.end(), steps.begin());
    steps.front() = 0;
    std::erase(steps, 0.0);
    std::ranges::sort(steps);
    return steps;
}

/// Where many rows share each tick of a clock, it was too coarse, and they fill the time to the next.
void spread_repeats(std::vector<double>& times) {
    const std::vector<double> ticks = steps_of(times);
    if (10 * (ticks.size() + 1) > 9 * times.size() || ticks[ticks.size() / 2] > 1.1 * ticks.front()) return;
    const auto second = std::ranges::upper_bound(times, times.front());
    double step = ticks.front() / static_cast<double>(second - times.begin());
    for (auto run = second; run != times.end();) {
        const auto next = std::upper_bound(run, times.end(), *run);
        if (next != times.end()) step = (*next - *run) / static_cast<double>(next - run);
        // The record began at some time within the first tick.
        for (auto row = second; run == second && row != times.begin(); --row) row[-1] = *row - step;
        while (++run != next) *run = run[-1] + step;
    }
    // Rounding may have left the end of a tick beyond the start of the next.
    std::ranges::sort(times);
}

/// The usual step, or a finer one if a tenth of the rows need it. `steps` are sorted.
double typical_step(const std::vector<double>& steps) {
    const double median = steps[steps.size() / 2];
    const double chosen = steps[steps.size() / 10] < 0.55 * median ? steps[steps.size() / 10] : median;
    const auto first = std::ranges::lower_bound(steps, 0.8 * chosen);
    const auto last = std::ranges::upper_bound(steps, 1.2 * chosen);
    return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

Rows in_memory(KeptRows& kept) {
    Rows rows(kept.size());
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].assign(kept[i].begin(), kept[i].end());
    return rows;
}

/// For rows that stay as they are, though a step is long enough to hide a missing one.
void note_gaps(const Table& table, const Trend& axis) {
    if (axis.least.size <= 0 || axis.greatest.size < 1.9 * axis.least.size) return;
    table.lines.note("column {} steps by {:.3g} to {:.3g}. The rows were taken as even, closing up any gap",
                     axis.column + 1, axis.least.size, axis.greatest.size);
}

/// Sorts and interpolates the kept rows as far as their times need it, and returns their rate.
double make_even(Table& table, const Trend& clock, double unit, Picks picks) {
    const bool newest_first = clock.falls > clock.rises;
    const Trend::Step setback = newest_first ? clock.greatest : clock.least;
    const Trend::Step leap = newest_first ? clock.least : clock.greatest;
    const auto refuse = [&](const Trend::Step& step, const char* cause) {
        table.lines.fail_at(
            step.line,
            "the time in column {} {}. Split the file there, or give `rate` to take the rows as they stand",
            clock.column + 1, cause);
    };
    // A clock that starts over is not a row that came late.
    const double pace = std::abs(clock.mean_step());
    if (!((newest_first ? setback.size : -setback.size) <= 4 * pace)) refuse(setback, "turns back");
    if (!(pace > 1e-100 && std::abs(leap.size) < 1e100)) refuse(leap, "is out of range");
    const auto time_of = [&](Row row) { return (row[clock.column] - clock.first) * unit; };
    Trend sorted = clock.falls > 0 ? Trend{clock.column} : clock;
    if (clock.falls > 0) {
        table.lines.note("the times in column {} fall, so the rows were put in order", clock.column + 1);
        Rows rows = in_memory(table.kept);
        if (newest_first) std::ranges::reverse(rows);
        std::ranges::stable_sort(rows, {}, time_of);
        table.kept = {};
        for (const Row row : rows) table.kept.push_back(row);
        for (const Row row : rows) sorted.add(row[clock.column], 0);
    }
    if (const auto step = even_step(table, sorted)) {
        note_gaps(table, sorted);
        // Rounded times make 44100 come out as 44099.9998.
        const double doubt = sorted.spread() / (sorted.last - sorted.first);
        return tidied(1 / (*step * unit), std::min(1e-4, doubt + 1e-14));
    }
    const Rows rows = in_memory(table.kept);
    std::vector<double> times(rows.size());
    std::ranges::transform(rows, times.begin(), time_of);
    spread_repeats(times);
    const std::vector<double> steps = steps_of(times);
    const double finest = (times.back() - times.front()) / (most_growth * static_cast<double>(times.size()));
    if (typical_step(steps) < finest && steps.back() > 50 * most_growth * finest)
        refuse(leap, "leaps, and gaps make up most of the record");
    const double rate = tidied(1 / std::max(typical_step(steps), finest), 1e-4);
    std::erase_if(picks, [&](std::size_t pick) { return pick >= rows.front().size(); });
    table.kept = interpolate(times, rows, picks, 1 / rate, table.lines);
    table.lines.note(
        "the times in column {} step by {:.3g} to {:.3g}, so {} rows were interpolated onto {} even steps, "
        "bridging any gap. `rate` takes them as they stand",
        clock.column + 1, sorted.least.size, sorted.greatest.size, rows.size(), table.kept.size());
    return rate;
}

}  // namespace

std::optional<double> find_rate(Table& table, std::vector<Trend> axes, const Picks& picks) {
    std::optional<double> stated = table.layout.settings.rate;
    if (stated) stated = tidied(*stated);
    // A clock that ticks only a few times in many rows does not tell their step.
    std::erase_if(axes, [](Trend& axis) { return axis.rises + axis.falls < 8 && !axis.moves_mostly(); });
    if (axes.empty()) return stated;
    // Only the best kind of axis counts: one with a unit, numbers before the coarser dates, and then a time.
    const auto merit = [&](const Trend& axis) {
        return std::array{unit_of(axis, table).has_value(), axis.column != table.date_column,
                          axis.heading.meaning == Meaning::time};
    };
    const auto best = merit(std::ranges::max(axes, {}, merit));
    std::erase_if(axes, [&](const Trend& axis) { return merit(axis) != best; });
    Trend clock = axes.front();
    const auto seconds = [&](const Trend& axis) {
        return axis.mean_step() * unit_of(axis, table).value_or(1);
    };
    for (const Trend& axis : axes) {
        if (axis.column < table.chosen_column) clock = axis;
        const bool is_among_channels = axis.column > picks.front() && axis.column < picks.back();
        if (best[0] && !table.chosen_column && is_among_channels &&
            std::abs(seconds(axis) / seconds(clock) - 1) > 0.005)
            table.lines.input().fail(message("the times in columns {} and {} differ in rate. Pick a `column`",
                                             clock.column + 1, axis.column + 1));
    }
    if (const auto unit = unit_of(clock, table)) {
        const double origin = std::min(clock.first, clock.last) * *unit;
        if (clock.column != table.date_column && std::abs(origin) < earliest_date) table.origin = origin;
        return make_even(table, clock, *unit, picks);
    }
    const bool is_time = !stated && clock.heading.meaning == Meaning::time;
    if (is_time || (!stated && clock.heading.meaning == Meaning::unnamed && !clock.counts_rows()))
        table.lines.note(
            "column {} is an axis whose unit is not stated, so there is no rate. Give `rate`, or head it as "
            "\"time (ms)\" or the like",
            clock.column + 1);
    if (is_time) make_even(table, clock, 1, picks);
    if (!is_time) note_gaps(table, clock);
    return stated;
}

}  // namespace fftpipe::text
