#include "pipeline/summaries/psd.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "pipeline/feed/sources.hpp"
#include "pipeline/run/stages.hpp"
#include "pipeline/summaries/pooled_power.hpp"
#include "pipeline/summaries/psd_output.hpp"
#include "pipeline/summaries/tone_list.hpp"
#include "pipeline/run/range_checks.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t default_segment = 4096;

/// Adds up the device's sums in double, so that a long stream loses no precision, and passes on their mean.
class Averager final : public SinkFilter {
public:
    Averager(std::unique_ptr<Sink> next, const Welch& welch, Scalar scalar)
        : SinkFilter(std::move(next)),
          welch_(welch),
          scalar_(scalar),
          sums_(welch.channels() * welch.bins()) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, scalar_, sums_.size(), [&](auto powers) {
            for (std::size_t i = 0; i < powers.size(); ++i) sums_[i] += powers[i];
        });
    }

    void finish(const ArrayInfo& whole) override {
        const auto segments = static_cast<double>(welch_.segments());
        for (double& sum : sums_) sum /= segments;
        pass_on(std::as_bytes(std::span(sums_)));
        SinkFilter::finish(whole);
    }

private:
    const Welch welch_;
    const Scalar scalar_;
    std::vector<double> sums_;
};

/// The longest segment for tones: 44 s of audio, which bounds the memory and the reading ahead.
std::uint64_t finest_segment(std::uint64_t channels) {
    return std::clamp<std::uint64_t>(std::bit_floor((std::uint64_t{1} << 22) / channels), default_segment,
                                     1 << 21);
}

/// SciPy's half a segment, or less where that would leave over 5% of the signal out.
std::uint64_t covering_hop(std::unique_ptr<Source>& signal, std::uint64_t length) {
    const std::uint64_t half = length - length / 2;
    const std::uint64_t samples = look_ahead(signal, 20 * half);
    const std::uint64_t after_first = samples - length;
    return 20 * (after_first % half) <= samples ? half : after_first / ceil_div(after_first, half);
}

FrameRecipe segments_of(std::unique_ptr<Source>& signal, const PsdOptions& psd, Reporter& reporter) {
    const std::uint64_t channels = signal->info().array.dimensions.back().size;
    FrameRecipe recipe = psd.frames.over(
        {.length = psd.peaks ? finest_segment(channels) : default_segment, .padding = Padding::none});
    recipe.length = look_ahead(signal, recipe.length);
    const std::string name = signal->info().name;
    if (recipe.length < 2) throw Error(name + ": a spectrum needs at least 2 samples");
    if (psd.frames.length > recipe.length) {
        reporter.note(
            fmt::format("{}: it has only {} samples, so that is the segment's length", name, recipe.length));
    }
    if (!recipe.hop)
        recipe.hop =
            psd.frames.length ? recipe.length - recipe.length / 2 : covering_hop(signal, recipe.length);
    // An offset would bury the slowest tones, but that of a complex signal is a carrier.
    recipe.remove_mean = psd.detrend || (psd.peaks && !signal->info().array.type.complex);
    return recipe;
}

std::string heading_of(const PsdOptions& psd, const ArrayInfo& signal) {
    const std::string unit = signal.full_scale ? "fs2" : "unit2";
    const std::string per = !psd.density ? "" : signal.rate ? "_per_hz" : "_per_cycle_per_sample";
    return (psd.density ? "density_" : "power_") + std::string(psd.decibels ? "db_re_" : "") + unit + per;
}

/// The bins from `--fmin` to `--fmax`, as bands of one bin each.
void crop_output(ArrayInfo& output, const Welch& welch) {
    std::vector<double>& kept = output.band_frequencies;
    kept = bin_frequencies(welch.signal->array, welch.recipe.length);
    std::erase_if(kept, [&](double frequency) { return !welch.keeps(frequency); });
    if (kept.empty())
        throw UsageError(welch.signal->name +
                         ": no bin lies between --fmin and --fmax; widen them or raise -n");
    output.dimensions.back() = {Role::band, kept.size()};
}

/// Tones need the phases, so the device neither squares nor pools.
Task tones_task(View signal, const PsdOptions& psd, const FrameRecipe& recipe, bool one_off,
                const JobOptions& options, Reporter& reporter) {
    refuse_f16_powers(options);
    Task task = begin_stft_task(std::move(signal), recipe, options, reporter);
    task.problem.one_off = one_off;
    task.problem.store.layout = Layout::interleaved;
    end_task(task, reporter);
    task.open_output = [output = options.output, welch = Welch{psd, &task.source->info(), recipe},
                        &reporter](const ArrayInfo& spectra) {
        return open_tone_list(output_file(output), welch, spectra.type.scalar, reporter);
    };
    task.output.numpy_order.clear();
    return task;
}

Task psd_task(std::unique_ptr<Source> source, const PsdOptions& psd, const JobOptions& options,
              Reporter& reporter) {
    View signal = signal_to_frame(std::move(source), psd.axis, options, reporter);
    const Channels channels = signal.channels;
    const FrameRecipe recipe = segments_of(signal.source, psd, reporter);
    // A segment that is the whole signal has a length that will not come again.
    const bool one_off = recipe.length != psd.frames.length.value_or(
                                              psd.peaks ? finest_segment(channels.count()) : default_segment);
    if (psd.peaks) return tones_task(std::move(signal), psd, recipe, one_off, options, reporter);
    Task task = begin_pooled_task(std::move(signal), recipe, Pooling::sum, options, reporter);
    task.problem.one_off = one_off;
    task.pool = largest_pool(recipe, channels.count());

    const Welch welch{psd, &task.source->info(), recipe};
    const Scalar precision = task.output.type.scalar;
    task.stages.push_back(stage_of<Averager>(welch, precision));
    ArrayInfo& output = task.output;
    channels.shape(output, std::nullopt, Dimension{Role::bin, welch.bins()});
    output.type.scalar = Scalar::f64;
    output.value_name = heading_of(psd, welch.signal->array);
    output.parameters->axes = {output.numpy_order.size() - 1};

    if (choose_format(options.output) == OutputFormat::png) {
        task.open_output = [=](const ArrayInfo&) {
            return open_psd_plot(output_file(options.output), welch);
        };
        output.numpy_order.clear();
    } else {
        if (welch.crops()) crop_output(output, welch);
        task.stages.push_back(scale_psd(welch, precision));
        task.stages.push_back(refuse_overflow(precision, welch.signal->name));
        output.type.scalar = precision;
    }
    return task;
}

}  // namespace

Job psd_job(const PsdOptions& psd, JobOptions options) {
    options.output.pipe_default = OutputFormat::csv;
    const OutputFormat format = choose_format(options.output);
    if (psd.peaks && format != OutputFormat::csv)
        throw UsageError("--peaks writes CSV; use -o FILE.csv or --to csv");
    if (format != OutputFormat::png && psd.plot.any()) {
        throw UsageError("--size, --scale, --range and --title are for the plot; use -o FILE.png");
    }
    check_floor(psd.floor, psd.decibels && !psd.peaks);
    if (psd.plot.range && !psd.decibels) throw UsageError("--range needs --value db");
    return job_of(psd_task, psd, std::move(options));
}

}  // namespace fftpipe
