#include "pipeline/summaries/picture.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "dsp/window.hpp"
#include "fftpipe/error.hpp"
#include "io/output_file.hpp"
#include "pipeline/summaries/picture_frames.hpp"
#include "pipeline/summaries/pooled_power.hpp"
#include "render/png.hpp"
#include "render/terminal.hpp"

namespace fftpipe {
namespace {

/// With no colour bar to tell the scale, it does not follow the levels.
constexpr double bare_range = 110;

struct PictureRequest {
    SpectrogramOptions spectrogram;
    PictureOptions picture;
};

/// All that is known of a picture before its levels.
struct PicturePlan {
    PictureOptions options;
    const SourceInfo* signal = nullptr;
    render::Size plot;
    render::Labels labels;
    std::vector<double> bin_positions;
    FrameCut cut;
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
        const PictureOptions& options = plan_.options;
        const auto samples = static_cast<double>(plan_.signal->array.dimensions.front().size);
        const auto hop = static_cast<double>(plan_.cut.hop);
        const double first_frame =
            plan_.cut.padding == Padding::none ? static_cast<double>(plan_.cut.size) / (-2 * hop) : 0;
        const auto colors = render::colormap(options.colormap.value_or(render::colormap_names().front()));
        const render::PlotAxis levels =
            render::level_axis(grid_, plan_.signal->array.full_scale,
                               options.bare ? options.plot.range.value_or(bare_range) : options.plot.range);
        plan_.labels.x = time_axis(samples);
        const render::HeatMap map{grid_,  plan_.labels, levels,
                                  colors, first_frame,  first_frame + samples / hop};
        if (options.terminal) {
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

render::Size picture_size(const SourceInfo& signal, const PictureOptions& picture) {
    const render::Size plot = plot_size(signal, picture.plot.size);
    if (!picture.terminal) return plot;
    const auto channels = static_cast<int>(signal.array.dimensions.back().size);
    if (!picture.plot.size) return render::terminal_plot_size(*picture.terminal, channels, picture.bare);
    return {plot.width, static_cast<int>(round_up(plot.height, 2 * channels))};
}

render::PlotAxis picture_frequencies(const SourceInfo& signal, const PictureRequest& request,
                                     const MelBank& mel) {
    const FrequencyLimits limits{mel.lowest > 0 ? mel.lowest : request.spectrogram.fmin, mel.highest};
    const double top = limits.highest.value_or(signal.array.rate.value_or(1) / 2);
    const bool audible = signal.kind == SourceKind::audio && top >= 1000;
    const render::Scale scale =
        request.picture.plot.scale.value_or(mel.bands > 0 ? render::Scale::mel : render::Scale::linear);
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

Task picture_task(std::unique_ptr<Source> source, const PictureRequest& request, const JobOptions& options,
                  Reporter& reporter) {
    const SpectrogramOptions& given = request.spectrogram;
    Recipe recipe = recipe_of(given);
    MelBank& mel = recipe.values.mel;
    View signal = signal_for(std::move(source), given, options, reporter);
    PicturePlan plan{
        .options = request.picture, .signal = &signal.info(), .start_seconds = options.selection.start};
    plan.plot = picture_size(signal.info(), request.picture);
    plan.labels.y = picture_frequencies(signal.info(), request, mel);
    if (given.preset == nullptr)
        recipe.frames = frames_for_picture(signal.source, given.frames, plan.panel(), plan.labels.y);
    recipe.frames.reach_last_sample = recipe.frames.padding == Padding::zeros;
    recipe.frames.drop_last_frame = false;

    Task task = begin_pooled_task(std::move(signal), recipe.frames, Pooling::max, options, reporter);
    plan.signal = &task.source->info();
    const ArrayInfo& array = plan.signal->array;
    mel.norm = MelNorm::none;
    if (mel.bands > 0) use_mel_bands(task, mel, given, reporter);
    calibrate(task.problem);

    plan.labels.title = request.picture.plot.title.value_or("");
    plan.labels.caption = caption_of(array, recipe.frames);
    if (mel.bands > 0) plan.labels.caption += "  ·  " + std::to_string(mel.bands) + " mel bands";
    plan.bin_positions =
        mel.bands > 0 ? task.output.band_frequencies : bin_frequencies(array, recipe.frames.length);
    for (double& frequency : plan.bin_positions) frequency = plan.labels.y.position(frequency);
    plan.cut = cut_of(recipe.frames);

    // A column's frames can be pooled on the device only as far as the length is known.
    const std::uint64_t frames = plan.cut.frames_of(array.dimensions.front().size);
    plan.least_frames = frames == unknown_size ? 1 : frames;
    task.pool = plan.pool = std::min(render::LevelGrid::frames_per_column(plan.least_frames, plan.plot.width),
                                     largest_pool(recipe.frames, plan.channels()));
    task.open_output = [output = options.output, plan = std::move(plan)](const ArrayInfo& powers) {
        return std::make_unique<PictureSink>(output_file(output), plan, powers.type.scalar);
    };
    task.output.numpy_order.clear();  // a picture is no array
    return task;
}

}  // namespace

Job picture_job(const SpectrogramOptions& spectrogram, const PictureOptions& picture, JobOptions options) {
    if (spectrogram.top_db || spectrogram.floor) throw UsageError("--top-db and --floor are for numbers; a picture takes --range DB");
    if (spectrogram.mfcc || spectrogram.mel_norm || (spectrogram.value && !spectrogram.value->decibels)) {
        throw UsageError(
            "a picture shows levels in dB; --mfcc, --mel-norm and --value need -o FILE.npy or --to csv");
    }
    PictureRequest request{spectrogram, picture};
    FrameOptions& frames = request.spectrogram.frames;
    if (spectrogram.preset == nullptr && frames.window_length && !frames.length)
        frames.length = length_for_window(*frames.window_length);
    // The numbers' job holds what a preset asks of the input.
    return job_of(picture_task, request, spectrogram_job(request.spectrogram, std::move(options)).options);
}

}  // namespace fftpipe
