// A spectrogram as a picture.
#include <algorithm>

#include "commands/common/pooled_power.hpp"
#include "commands/spectrogram/picture_frames.hpp"
#include "commands/spectrogram/picture_style.hpp"
#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"
#include "render/png.hpp"
#include "render/terminal.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

/// A gigabyte of doubles.
constexpr std::uint64_t most_kept_sums = 1 << 27;

/// All that is known of a picture before its levels.
struct PicturePlan {
    LevelStyle style;
    /// It is text for a terminal rather than a PNG.
    bool terminal = false;
    bool bare = false;
    bool mean = false;
    bool has_rate = false;
    render::Size plot;
    render::Labels labels;
    Framing framing;
    const SourceInfo* signal = nullptr;
    std::vector<double> bin_positions;
    std::uint64_t least_frames = 0;
    std::uint64_t pool = 1;

    int channels() const { return static_cast<int>(signal->array.dimensions.back().size); }
};

class PictureSink final : public Sink {
public:
    PictureSink(OutputFile file, PicturePlan plan, Scalar scalar)
        : file_(std::move(file)),
          plan_(std::move(plan)),
          scalar_(scalar),
          grid_(plan_.bin_positions, plan_.channels(),
                {plan_.plot.width, plan_.plot.height / plan_.channels()}, plan_.least_frames) {
        if (plan_.mean && grid_.most_sums() > most_kept_sums) {
            throw UsageError(
                message("{}: a mean of so many bins would take over 1 GB. Lower `n` or the width in `size`, "
                        "or crop with `fmin` and `fmax`",
                        plan_.signal->name));
        }
    }

    void write(std::span<const std::byte> values) override {
        for_each_row(values, scalar_, plan_.channels() * plan_.bin_positions.size(), [&](auto powers) {
            if (!plan_.mean) return grid_.add(powers, plan_.pool);
            if (!latest_sums_.empty()) grid_.add_sums<double>(latest_sums_, plan_.pool);
            latest_sums_.assign(powers.begin(), powers.end());
        });
    }

    void finish(const ArrayInfo&) override {
        const Framing& framing = plan_.framing;
        const std::uint64_t read = plan_.signal->array.dimensions.front().size;
        if (plan_.mean) {
            grid_.add_sums<double>(latest_sums_, (framing.frames_of(read) - 1) % plan_.pool + 1);
            grid_.end_sums();
        }
        const auto samples = static_cast<double>(
            std::clamp<std::uint64_t>(read - std::min(read, framing.crop_start), 1, framing.crop_length));
        const auto hop = static_cast<double>(framing.hop);
        const double first_frame =
            framing.padding == Padding::none ? static_cast<double>(framing.size()) / (-2 * hop) : 0;
        plan_.labels.x = time_axis(samples);
        const LevelStyle& style = plan_.style;
        const render::HeatMap map{grid_,
                                  plan_.labels,
                                  style.scale_for(grid_),
                                  style.colors,
                                  first_frame,
                                  first_frame + samples / hop,
                                  style.gain,
                                  overhangs(read, samples)};
        if (plan_.terminal) {
            file_.write(render::draw_in_terminal(map, plan_.plot, plan_.bare));
        } else {
            file_.write(
                render::encode_png((plan_.bare ? render::draw_bare : render::draw_framed)(map, plan_.plot)));
        }
        file_.commit();
    }

private:
    /// `samples` are shown, of those that were `read`.
    std::array<double, 2> overhangs(std::uint64_t read, double samples) const {
        const Framing& framing = plan_.framing;
        const auto reach = static_cast<double>(std::min(framing.overhang(), framing.window_length / 2));
        const auto before = static_cast<double>(framing.crop_start);
        return {(reach - before) / samples,
                (reach - (static_cast<double>(read) - before - samples)) / samples};
    }

    render::PlotAxis time_axis(double samples) const {
        const double rate = plan_.signal->array.rate.value_or(1);
        if (!plan_.has_rate) return {"Time (samples)", render::Unit::other, 0, samples / rate};
        const double start = plan_.signal->origin + static_cast<double>(plan_.framing.crop_start) / rate;
        return {"Time", render::Unit::seconds, start, start + samples / rate};
    }

    OutputFile file_;
    PicturePlan plan_;
    const Scalar scalar_;
    render::LevelGrid grid_;
    /// They wait, since the last pool may have fewer frames.
    std::vector<double> latest_sums_;
};

render::Size picture_size(const SourceInfo& signal, const SpectrogramSettings& given,
                          const TaskSetup& setup) {
    const render::Size plot = plot_size(signal, given.plot);
    if (setup.format() != OutputFormat::terminal) return plot;
    const auto channels = static_cast<int>(signal.array.dimensions.back().size);
    if (!given.plot.size.empty()) return {plot.width, static_cast<int>(round_up(plot.height, 2 * channels))};
    const auto [columns, rows] = setup.destination.open_file().terminal_size();
    return render::terminal_plot_size({columns, rows}, channels, given.bare);
}

/// A column's frames can be pooled on the device only as far as the length is known. Sums depend on their
/// order, so for a mean a file counts no further than a pipe can.
std::uint64_t least_frames(std::unique_ptr<Source>& signal, const Framing& framing, bool mean) {
    const std::uint64_t samples =
        mean ? look_ahead(signal, 1 << 23) : signal->info().array.dimensions.front().size;
    return samples == unknown_size ? 1 : std::max<std::uint64_t>(framing.frames_of(samples), 1);
}

}  // namespace

Task picture_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup) {
    const SpectrogramSettings& given = request.given;
    TaskSetup with_margin = setup;
    with_margin.options.selection.margin = crop_margin(source->info(), request, setup);
    View signal = signal_for(std::move(source), request, with_margin);
    PicturePlan plan{.style = {signal.info(), given},
                     .terminal = setup.format() == OutputFormat::terminal,
                     .bare = given.bare,
                     .mean = request.shows_mean(),
                     .has_rate = signal.info().array.rate.has_value(),
                     .plot = picture_size(signal.info(), given, setup),
                     .labels = labels_for(signal.info(), given.plot)};
    plan.labels.y = picture_frequencies(signal.info(), request);
    const render::Size panel{plan.plot.width, plan.plot.height / static_cast<int>(signal.channels.count())};
    const auto [framing, decimation] = frames_for_picture(signal, request, panel, plan.labels.y, setup);
    plan.framing = framing;
    plan.least_frames = least_frames(signal.source, framing, plan.mean);
    ArrayInfo stated = signal.info().array;
    if (!plan.has_rate) stated.rate.reset();
    plan.labels.caption = caption_of(stated, framing, decimation) + caption_ending(request);

    Task task = begin_picture_task(std::move(signal), framing, request, setup);
    plan.signal = &task.source->info();
    plan.bin_positions = bin_positions(task, plan.labels.y);
    plan.pool = std::min(render::LevelGrid::frames_per_column(plan.least_frames, plan.plot.width),
                         largest_pool(framing, plan.channels()));
    pool_frames(task, request.pooling(), plan.pool);
    task.compose_output([&destination = setup.destination, plan = std::move(plan)](const ArrayInfo& powers) {
        return std::make_unique<PictureSink>(destination.open_file(), plan, powers.type.scalar);
    });
    return task;
}

}  // namespace fftpipe
