#include "commands/common/plot.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "commands/common/frames.hpp"
#include "core/arithmetic.hpp"
#include "core/printable.hpp"
#include "core/setting.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

namespace {

constexpr Names<render::Scale, 3> scale_names{
    {{"linear", render::Scale::linear}, {"log", render::Scale::log}, {"mel", render::Scale::mel}}};

void check_size(const std::vector<std::uint64_t>& size) {
    if (!size.empty() && size.size() != 2) throw UsageError("expected a width and a height, as in 1600x512");
    for (const std::uint64_t side : size) require_count(static_cast<double>(side), {1, 32768});
    if (product(size) > 4096 * 4096) throw UsageError("a plot has at most as many pixels as 4096x4096");
}

void set_range(PlotSettings& plot, const std::string& text) {
    const std::vector<std::string> ends = split_list(text, ':');
    if (ends.size() > 2) throw UsageError("expected decibels, as in 90 or -100:-20");
    plot.top = ends.size() == 2 ? std::optional(parse_number(ends[1])) : std::nullopt;
    plot.range = plot.top ? *plot.top - parse_number(ends[0]) : parse_number(ends[0]);
}

void check_range(const PlotSettings& plot) {
    if (plot.top && !(plot.range > 0)) throw UsageError("the lower end comes first, as in -100:-20");
    if (!(plot.range.value_or(1) >= 1 && plot.range <= 1000)) throw UsageError("expected 1 to 1000 decibels");
    if (!(std::abs(plot.top.value_or(0)) <= 400))
        throw UsageError("expected an upper end from -400 to 400 decibels");
}

/// Empty for a pipe. The folders are left out, since a picture may be shared.
std::string file_name_of(const SourceInfo& input) {
    constexpr std::size_t longest_name = 48;
    if (input.name == "standard input" || input.name.starts_with("/dev/fd/") || input.name == "/dev/stdin")
        return "";
    return printable(std::filesystem::path(input.name).filename().native(), longest_name);
}

std::vector<std::string> channel_names_of(const SourceInfo& input) {
    std::vector<std::string> names;
    for (const ChannelHeading& heading : input.headings) {
        std::string name = heading.name;
        if (std::ranges::count(input.headings, name, &ChannelHeading::name) > 1 ||
            (name.empty() && input.headings.size() > 1))
            name = fmt::format("Channel {}{}{}", names.size() + 1, name.empty() ? "" : ": ", name);
        names.push_back(heading.unit.empty() ? name : fmt::format("{} ({})", name, heading.unit));
    }
    return names;
}

}  // namespace

void describe_plot(OptionList& options, PlotSettings& plot, const std::string& usual_size,
                   const std::string& usual_scale) {
    options.group("Pictures");
    options.add(
        "size", "WxH", "Pixels of the plot area, all panels together [" + usual_size + "]",
        [&plot](const std::string& text) {
            for (const std::string& side : split_list(text, 'x')) plot.size.push_back(parse_count(side));
        },
        [&plot] { check_size(plot.size); });
    options.word("scale", "Of the frequency axis [" + usual_scale + "]", plot.scale, words_in(scale_names));
    options.add(
        "range", "DB|LO:HI", "Fix the scale of levels: its span, or both of its ends [fitted to them]",
        [&plot](const std::string& text) { set_range(plot, text); }, [&plot] { check_range(plot); });
    options.text("title", "TEXT", "A line above the picture", plot.title).check = [&plot] {
        if (printable_characters(plot.title.value_or("")).find(replacement_character) != std::u32string::npos)
            throw UsageError("the title is not UTF-8 text");
    };
}

bool styles_a_plot(const PlotSettings& plot) {
    return !plot.size.empty() || !plot.scale.empty() || plot.range || plot.title;
}

void require_plot_for_style(const PlotSettings& plot, OutputFormat format) {
    if (format != OutputFormat::png && styles_a_plot(plot))
        throw UsageError(
            message("`size`, `scale`, `range` and `title` are for the plot; use `output` FILE.png"));
}

render::Scale scale_of(const PlotSettings& plot, render::Scale usual) {
    return value_named(scale_names, plot.scale).value_or(usual);
}

render::Size plot_size(const SourceInfo& signal, const PlotSettings& plot) {
    return plot_size(signal.name, signal.array.dimensions.back().size, plot);
}

render::Size plot_size(const std::string& name, std::uint64_t channels, const PlotSettings& plot) {
    std::optional<render::Size> wanted;
    if (!plot.size.empty()) wanted = {static_cast<int>(plot.size[0]), static_cast<int>(plot.size[1])};
    constexpr int most_panels = 64;
    const std::uint64_t room = wanted ? std::min(wanted->height, most_panels) : most_panels;
    if (channels > room) {
        throw UsageError(
            message("{}: the picture has room for {} of its {} channels; use `channel` K or `mono`", name,
                    room, channels));
    }
    const auto panels = static_cast<int>(channels);
    return wanted.value_or(render::Size{1200, panels == 1 ? 512 : panels * std::max(640 / panels, 144)});
}

render::PlotAxis frequency_axis(const SourceInfo& signal, render::Scale scale, FrequencyLimits limits,
                                double log_start) {
    const ArrayInfo& array = signal.array;
    if (scale == render::Scale::mel && !array.rate) {
        throw UsageError(signal.name +
                         spelled(": a mel axis needs the sample rate; state it with `rate` HZ"));
    }
    const double centre = array.rate ? array.centre_frequency : 0;
    const double top = centre + array.rate.value_or(1) / 2;
    const double bottom = array.type.complex ? 2 * centre - top : centre;
    const double default_low = scale == render::Scale::log && bottom == 0 ? log_start : bottom;
    const double low = std::max(limits.lowest.value_or(default_low), bottom);
    const double high = std::min(limits.highest.value_or(top), top);
    if (high - low <= 1e-9 * std::max(top - bottom, std::abs(high))) {
        throw UsageError(message("{}: its frequencies run from {} to {} {}, and `fmin` and `fmax` leave none",
                                 signal.name, default_low, top, frequency_unit(array)));
    }
    if ((scale == render::Scale::log && low <= 0) || (scale == render::Scale::mel && low < 0)) {
        throw UsageError(
            message("{}: this `scale` cannot show a frequency of {}; raise `fmin`", signal.name, low));
    }
    if (array.rate) return {"Frequency", render::Unit::hertz, low, high, scale};
    return {"Frequency (cycles per sample)", render::Unit::other, low, high, scale};
}

render::Labels labels_for(const SourceInfo& input, const PlotSettings& plot) {
    return {.title = plot.title.value_or(""),
            .source = file_name_of(input),
            .channel_names = channel_names_of(input)};
}

std::string unit_of_channels(const SourceInfo& input) {
    constexpr std::size_t longest_shown = 16;
    const std::vector<ChannelHeading>& headings = input.headings;
    if (headings.empty() ||
        std::ranges::count(headings, headings[0].unit, &ChannelHeading::unit) < std::ssize(headings))
        return "";
    return printable(headings[0].unit, longest_shown);
}

std::string caption_of(const ArrayInfo& signal, const Framing& framing, std::uint64_t decimation) {
    const std::string window = fmt::format("{} window {}", framing.window, framing.window_length);
    const std::string frames = fmt::format("FFT {}  ·  hop {}", framing.length, framing.hop);
    if (!signal.rate) {
        return fmt::format("{}{}  ·  {}  ·  bin {:.3g}",
                           decimation == 1 ? "" : fmt::format("baseband at 1/{}  ·  ", decimation), window,
                           frames, 1 / static_cast<double>(framing.length * decimation));
    }
    const double rate = *signal.rate;
    std::string rates = render::quantity_text(rate * static_cast<double>(decimation), "S/s");
    if (decimation > 1) rates += fmt::format(", baseband {}", render::quantity_text(rate, "S/s", 4));
    return fmt::format("{}  ·  bin {}  ·  {} ({})  ·  {}", rates,
                       render::quantity_text(rate / static_cast<double>(framing.length), "Hz", 3), window,
                       render::quantity_text(static_cast<double>(framing.window_length) / rate, "s", 3),
                       frames);
}

}  // namespace fftpipe
