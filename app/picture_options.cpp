#include "picture_options.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "fftpipe/error.hpp"
#include "render/text.hpp"

namespace fftpipe {
namespace {

render::Size parse_size(const std::string& text) {
    constexpr CountRange sides{1, 32768};
    const std::vector<std::string> parts = split_list(text, 'x');
    if (parts.size() != 2) throw UsageError("expected a width and a height, as in 1600x512");
    const render::Size size{static_cast<int>(parse_count(parts[0], sides)),
                            static_cast<int>(parse_count(parts[1], sides))};
    if (size.width * size.height > 4096 * 4096)
        throw UsageError("a plot has at most as many pixels as 4096x4096");
    return size;
}

double parse_range(const std::string& text) {
    const double range = parse_number(text, Sign::positive);
    if (range < 1 || range > 1000) throw UsageError("expected 1 to 1000 decibels");
    return range;
}

render::Size terminal_window() {
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
        return {80, 24};
    return {window.ws_col, window.ws_row};
}

}  // namespace

void declare_plot_options(OptionList& options, PlotOptions& plot) {
    using render::Scale;
    options.group("Pictures");
    options.add("--size", "WxH", "Pixels of the plot area, all channels together [1200x512 for one]",
                [&plot](const std::string& text) { plot.size = parse_size(text); });
    options.choice("--scale", "Of the frequency axis [linear, or mel for mel bands]", plot.scale,
                   Choices<Scale>{{"linear", Scale::linear}, {"log", Scale::log}, {"mel", Scale::mel}});
    options.add("--range", "DB", "Fix the scale of levels at this many decibels [fitted to them]",
                [&plot](const std::string& text) { plot.range = parse_range(text); });
    options.add("--title", "TEXT", "A line above the picture", [&plot](const std::string& text) {
        render::printable_characters(text);
        plot.title = text;
    });
}

void declare_picture_options(OptionList& options, PictureOptions& picture) {
    declare_plot_options(options, picture.plot);
    const std::vector<std::string> names = render::colormap_names();
    options.one_of("--colormap", "The colours of the levels [" + names.front() + "]", names,
                   [&picture, names](std::size_t index) { picture.colormap = names[index]; });
    options.flag("--bare", "The plot area only", picture.bare);
}

Job picture_or_numbers(const SpectrogramOptions& spectrogram, PictureOptions picture, JobOptions options) {
    options.output.terminal_default = OutputFormat::terminal;
    const OutputFormat format = choose_format(options.output);
    if (format == OutputFormat::terminal) picture.terminal = terminal_window();
    if (format == OutputFormat::terminal || format == OutputFormat::png)
        return picture_job(spectrogram, picture, std::move(options));
    if (picture.any()) {
        throw UsageError(
            "--size, --scale, --range, --title, --colormap and --bare are for pictures; use -o FILE.png or "
            "--to png");
    }
    return spectrogram_job(spectrogram, std::move(options));
}

}  // namespace fftpipe
