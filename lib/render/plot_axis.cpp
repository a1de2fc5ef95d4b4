#include "render/plot_axis.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <spdlog/fmt/fmt.h>

namespace fftpipe::render {
namespace {

constexpr double minute = 60;
constexpr double hour = 3600;
constexpr double slack = 1e-6;  // keeps a tick that rounding puts just past an end

struct Prefix {
    std::string_view symbol;
    double factor = 1;
};

Prefix prefix_for(double magnitude) {
    constexpr std::array<std::string_view, 9> symbols{"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    const double thousands = std::clamp(std::floor(std::log10(magnitude) / 3 + slack), -4.0, 4.0);
    return {symbols[static_cast<std::size_t>(thousands + 4)], std::pow(1000.0, thousands)};
}

bool has_prefixes(const PlotAxis& axis) {
    return axis.unit == Unit::seconds || axis.unit == Unit::hertz;
}

bool shows_clock(const PlotAxis& axis) {
    return axis.unit == Unit::seconds && axis.high >= 2 * minute;
}

/// Over a narrow range, a curved scale reads best with evenly spaced values too.
bool shows_decades(const PlotAxis& axis) {
    if (axis.scale == Scale::linear) return false;
    return axis.position((axis.low + axis.high) / 2) > 0.6;
}

Prefix prefix_of(const PlotAxis& axis) {
    if (!has_prefixes(axis) || shows_clock(axis) || shows_decades(axis)) return {};
    // Halved, so that 1.5 kHz is counted in hertz; seconds and hertz stay whole down to a half.
    const double magnitude = std::max(std::abs(axis.low), std::abs(axis.high));
    if (magnitude > 0.5 && magnitude < 2) return {};
    return prefix_for(magnitude / 2);
}

int decimals_of(double step) {
    return std::max(0, static_cast<int>(-std::floor(std::log10(step) + slack)));
}

std::string even_label(const PlotAxis& axis, double value, double step) {
    const std::string sign = value < 0 ? "−" : "";
    if (shows_clock(axis)) return sign + clock_label(std::abs(value), decimals_of(step), axis.high >= hour);
    const double factor = prefix_of(axis).factor;
    if (value == 0) return "0";
    if (step / factor < 1e-9 || step / factor >= 1e6)
        return fmt::format("{}{:.6g}", sign, std::abs(value) / factor);
    return fmt::format("{}{:.{}f}", sign, std::abs(value) / factor, decimals_of(step / factor));
}

/// Round steps in rising order, from one that is surely too fine to one that spans the axis.
std::vector<double> round_steps(const PlotAxis& axis) {
    if (axis.unit == Unit::degrees) return {45, 90, 180};
    const double span = axis.high - axis.low;
    std::vector<double> steps;
    const auto finest = static_cast<int>(std::floor(std::log10(span / 40)));
    for (int exponent = finest; exponent <= finest + 3; ++exponent) {
        for (const int digit : {1, 2, 5}) steps.push_back(digit * std::pow(10.0, exponent));
    }
    if (!shows_clock(axis)) return steps;
    std::erase_if(steps, [](double step) { return step > 5; });
    for (const double unit : {1.0, minute}) {
        for (const int count : {10, 15, 30, 60, 120, 300}) steps.push_back(count * unit);
    }
    for (double step = 12 * hour; step < 2 * span; step *= 2) steps.push_back(step);
    std::erase_if(steps, [&](double step) { return step < span / 400; });
    return steps;
}

bool crowds(const Tick& one, const Tick& other, int length, const LabelRoom& room) {
    return 2 * std::abs(one.position - other.position) * length < room(one.label) + room(other.label);
}

std::vector<Tick> even_ticks(const PlotAxis& axis, int length, const LabelRoom& room) {
    for (const double step : round_steps(axis)) {
        std::vector<Tick> ticks;
        const auto last = static_cast<std::int64_t>(std::floor(axis.high / step + slack));
        auto index = static_cast<std::int64_t>(std::ceil(axis.low / step - slack));
        for (; index <= last; ++index) {
            const double value = static_cast<double>(index) * step;
            const Tick tick{axis.position(value), even_label(axis, value, step)};
            if (!ticks.empty() && crowds(ticks.back(), tick, length, room)) break;
            ticks.push_back(tick);
        }
        if (index > last) return ticks;
    }
    return {};
}

/// Powers of ten first, then the other round values wherever there is still room.
std::vector<Tick> decade_ticks(const PlotAxis& axis, int length, const LabelRoom& room) {
    std::vector<Tick> ticks;
    const auto offer = [&](double value) {
        const Prefix prefix = value < 1000 ? Prefix{} : prefix_for(value);
        const Tick tick{axis.position(value), fmt::format("{:g}{}", value / prefix.factor, prefix.symbol)};
        const auto in_the_way = [&](const Tick& other) { return crowds(tick, other, length, room); };
        if (tick.position > -slack && tick.position < 1 + slack &&
            std::none_of(ticks.begin(), ticks.end(), in_the_way)) {
            ticks.push_back(tick);
        }
    };
    if (axis.low == 0) offer(0);
    const auto highest = static_cast<int>(std::floor(std::log10(axis.high) + slack));
    const auto lowest = static_cast<int>(std::floor(std::log10(axis.low > 0 ? axis.low : 100)));
    for (const double digit : {1.0, 2.0, 5.0, 3.0, 8.0, 4.0, 1.5}) {
        for (int exponent = highest; exponent >= lowest; --exponent) offer(digit * std::pow(10.0, exponent));
    }
    std::sort(ticks.begin(), ticks.end(),
              [](const Tick& a, const Tick& b) { return a.position < b.position; });
    return ticks;
}

}  // namespace

double PlotAxis::position(double value) const {
    const auto warp = [&](double x) {
        if (scale == Scale::linear) return x;
        return std::log(std::max(x, 0.0) + (scale == Scale::mel ? 700 : 0));
    };
    return (warp(value) - warp(low)) / (warp(high) - warp(low));
}

std::string PlotAxis::title() const {
    if (!has_prefixes(*this)) return name;
    if (shows_clock(*this)) return name + (high >= hour ? " (h:mm:ss)" : " (m:ss)");
    return fmt::format("{} ({}{})", name, prefix_of(*this).symbol, unit == Unit::seconds ? "s" : "Hz");
}

std::vector<Tick> PlotAxis::ticks(int length, const LabelRoom& room) const {
    return shows_decades(*this) ? decade_ticks(*this, length, room) : even_ticks(*this, length, room);
}

int pixel_at(double position, int length) {
    return static_cast<int>(std::clamp(position * length, 0.0, length - 1.0));
}

std::string quantity_text(double value, std::string_view unit, int digits) {
    const bool is_plain = value == 0 || (unit == "s" && value >= 1);
    const Prefix prefix = is_plain ? Prefix{} : prefix_for(std::abs(value));
    const double scaled = value / prefix.factor;
    return fmt::format("{:.{}g} {}{}", scaled, std::abs(scaled) < 999 ? digits : 6, prefix.symbol, unit);
}

std::string clock_label(double seconds, int decimals, bool with_hours) {
    const auto minutes = static_cast<std::int64_t>(seconds / minute + slack * slack);
    const double rest = std::abs(seconds - static_cast<double>(minutes) * minute);
    const std::string tail = fmt::format("{:0{}.{}f}", rest, decimals == 0 ? 2 : decimals + 3, decimals);
    return with_hours ? fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, tail)
                      : fmt::format("{}:{}", minutes, tail);
}

std::string hertz_text(double hertz) {
    return std::abs(hertz) < 1 ? fmt::format("{:.6g} Hz", hertz) : quantity_text(hertz, "Hz");
}

}  // namespace fftpipe::render
