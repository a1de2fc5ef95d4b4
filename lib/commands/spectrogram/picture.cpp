// A spectrogram as a picture.
#include <algorithm>
#include <cmath>

#include "commands/common/plot.hpp"
#include "commands/common/pooled_power.hpp"
#include "commands/spectrogram/picture_frames.hpp"
#include "commands/spectrogram/spectrogram.hpp"
#include "core/arithmetic.hpp"
#include "dsp/window.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"
#include "render/png.hpp"
#include "render/terminal.hpp"

namespace fftpipe {
namespace {

/// With no colour bar to tell the scale, it does not follow the levels.
constexpr double bare_range = 110;

/// All that is known of a picture before its levels.
struct PicturePlan {
    SpectrogramSettings settings;
    /// It is text for a terminal rather than a PNG.
    bool terminal = false;
    const SourceInfo* signal = nullptr;
    render::Size plot;
    render::Labels labels;
    std::vector<double> bin_positions;
    Framing framing;
    double start_seconds = 0;
    std::uint64_t least_frames = 0;
    std::uint64_t pool = 1;

    int channels() const { return static_cast<int>(signal->array.dimensions.back().size); }
    render::Size panel() const { return {plot.width, plot.height / channels()}; }
};

class PictureSink final : public Sink {
public:
    PictureSink(OutputFile file, PicturePlan plan, Scalar scalar)
        : file_(std::move(file)),
          plan_(std::move(plan)),
          scalar_(scalar),
          grid_(plan_.bin_positions, plan_.channels(), plan_.panel(), plan_.least_frames) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, scalar_, plan_.channels() * plan_.bin_positions.size(),
                     [&](auto powers) { grid_.add(powers, plan_.pool); });
    }

    void finish(const ArrayInfo&) override {
        const SpectrogramSettings& options = plan_.settings;
        const auto samples = static_cast<double>(plan_.signal->array.dimensions.front().size);
        const auto hop = static_cast<double>(plan_.framing.hop);
        const double first_frame = plan_.framing.padding == Padding::none
                                       ? static_cast<double>(plan_.framing.size()) / (-2 * hop)
                                       : 0;
        const auto colors =
            render::colormap(options.colormap.empty() ? render::colormap_names().front() : options.colormap);
        const render::PlotAxis levels =
            render::level_axis(grid_, plan_.signal->array.full_scale,
                               options.bare ? options.plot.range.value_or(bare_range) : options.plot.range);
        plan_.labels.x = time_axis(samples);
        const render::HeatMap map{grid_,  plan_.labels, levels,
                                  colors, first_frame,  first_frame + samples / hop};
        if (plan_.terminal) {
            file_.write(render::draw_in_terminal(map, plan_.plot, options.bare));
        } else {
            file_.write(render::encode_png(
                (options.bare ? render::draw_bare : render::draw_framed)(map, plan_.plot)));
        }
        file_.commit();
    }

private:
    render::PlotAxis time_axis(double samples) const {
        const std::optional<double> rate = plan_.signal->array.rate;
        if (!rate) return {"Time (samples)", render::Unit::other, 0, samples};
        return {"Time", render::Unit::seconds, plan_.start_seconds, plan_.start_seconds + samples / *rate};
    }

    OutputFile file_;
    PicturePlan plan_;
    const Scalar scalar_;
    render::LevelGrid grid_;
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

render::PlotAxis picture_frequencies(const SourceInfo& signal, const SpectrogramSettings& given,
                                     const MelBank& mel) {
    const FrequencyLimits limits{mel.lowest > 0 ? mel.lowest : given.fmin, mel.highest};
    const double top = limits.highest.value_or(signal.array.rate.value_or(1) / 2);
    const bool audible = signal.kind == SourceKind::audio && top >= 1000;
    const render::Scale scale =
        scale_of(given.plot, mel.bands > 0 ? render::Scale::mel : render::Scale::linear);
    return frequency_axis(signal, scale, limits, audible ? 20 : top / 1000);
}

/// Makes a sine of amplitude 1 read 0 dB, in its bin or in the band that sums its bins.
void calibrate(FftProblem& problem) {
    const std::vector<double>& window = problem.window;
    const auto length = static_cast<double>(problem.axes.front().length);
    const double response =
        problem.store.bands.empty() ? window_sum(window) : std::sqrt(window_energy(window) * length);
    problem.store.gain = (problem.real_axis ? 2 : 1) / response;
}

}  // namespace

Task picture_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup) {
    refuse_f16_powers(setup.options);
    const SpectrogramSettings& given = request.given;
    MelBank mel = request.recipe.values.mel;
    mel.norm = MelNorm::none;
    View signal = signal_for(std::move(source), request, setup);
    PicturePlan plan{.settings = given,
                     .terminal = setup.format() == OutputFormat::terminal,
                     .signal = &signal.info(),
                     .start_seconds = setup.options.selection.start};
    plan.plot = picture_size(signal.info(), given, setup);
    plan.labels.y = picture_frequencies(signal.info(), given, mel);
    Framing& framing = plan.framing;
    framing = request.preset != nullptr
                  ? request.framing()
                  : frames_for_picture(signal.source, request.frames(), plan.panel(), plan.labels.y);
    framing.drop_last_frame = false;
    // So that the last frame is centred at or past the end.
    if (framing.padding == Padding::zeros) framing.extra_padding = std::min(framing.hop - 1, framing.length);

    Task task = begin_pooled_task(std::move(signal), framing, setup);
    plan.signal = &task.source->info();
    apply_recipe(task, request, mel, setup.reporter);
    calibrate(task.problem);

    plan.labels.title = given.plot.title.value_or("");
    plan.labels.caption = caption_of(plan.signal->array, framing);
    if (mel.bands > 0) plan.labels.caption += "  ·  " + std::to_string(mel.bands) + " mel bands";
    plan.bin_positions = task.output.positions(task.output.dimensions.back());
    for (double& frequency : plan.bin_positions) frequency = plan.labels.y.position(frequency);
    // A column's frames can be pooled on the device only as far as the length is known.
    const std::uint64_t frames = task.output.dimensions.front().size;
    plan.least_frames = frames == unknown_size ? 1 : frames;
    plan.pool = std::min(render::LevelGrid::frames_per_column(plan.least_frames, plan.plot.width),
                         largest_pool(framing, plan.channels()));
    pool_frames(task, Pooling::max, plan.pool);
    task.open_output = [&destination = setup.destination, plan = std::move(plan)](const ArrayInfo& powers) {
        return std::make_unique<PictureSink>(destination.open_file(), plan, powers.type.scalar);
    };
    task.output.numpy_order.clear();  // a picture is no array
    return task;
}

}  // namespace fftpipe
