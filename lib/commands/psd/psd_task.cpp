// From psd's settings and a signal to segments, the device's problem and a readout.
#include <algorithm>
#include <bit>
#include <numbers>
#include <tuple>

#include "commands/common/pooled_power.hpp"
#include "commands/common/segments.hpp"
#include "commands/filters/zoom.hpp"
#include "commands/psd/band_choice.hpp"
#include "commands/psd/tone_table.hpp"
#include "dsp/distortion.hpp"
#include "run/range_checks.hpp"

namespace fftpipe {
namespace {

void require_suitable(const SourceInfo& signal, const PsdSettings& psd) {
    const std::string in_hertz = !psd.bands.empty() ? "bands" : !psd.weight.empty() ? "weight" : "";
    if (!signal.array.rate && (psd.every || !in_hertz.empty())) {
        throw UsageError(message("{}: its rate is not known, so {} cannot apply. State it with `rate` HZ",
                                 signal.name, setting(psd.every ? "every" : in_hertz)));
    }
    if (signal.array.type.complex && (psd.distortion || !in_hertz.empty())) {
        throw UsageError(fmt::format("{}: {} needs a real signal, and this is complex", signal.name,
                                     setting(psd.distortion ? "distortion" : in_hertz)));
    }
}

/// A narrower window needs more overlap for each sample to count alike.
SegmentRule segment_rule(const PsdSettings& psd, const View& signal, const std::optional<BandChoice>& bands) {
    if (bands) return {bands->usual_length(), 3};
    if (!lists_tones(psd)) return {};
    // 44 s of audio, which bounds the memory and the reading ahead.
    const std::uint64_t finest = std::clamp<std::uint64_t>(
        std::bit_floor((std::uint64_t{1} << 22) / signal.channels.count()), default_segment, 1 << 21);
    if (psd.peaks) return {finest};
    // A second resolves a tone of 20 Hz, and a real oscillator drifts little in it.
    const double second = std::clamp(signal.info().array.rate.value_or(1), 0x1p16, 0x1p20);
    return {std::min(std::bit_ceil(static_cast<std::uint64_t>(second)), finest), 4};
}

Parts parts_of(const SourceInfo& signal, double seconds, const TaskSetup& setup) {
    const Parts parts{setup.options.selection.start.value_or(signal.origin) - signal.origin, seconds,
                      signal.array.rate.value_or(1)};
    if (parts.samples() >= 2) return parts;
    throw UsageError(message("{}: at {} Hz, `every` is under the 2 samples that a spectrum needs",
                             signal.name, parts.rate));
}

void feed_in_parts(Task& task, Welch& welch, const Parts& parts, const SegmentRule& rule, bool covering,
                   Reporter& reporter) {
    welch.log = std::make_shared<PartLog>();
    welch.parts = {Role::frame,
                   unknown_size,
                   {.interval = parts.seconds, .first_time = welch.signal->origin + parts.start}};
    Framing framing = welch.framing;
    if (covering) framing.hop = rule.usual_hop(framing.length);
    const auto hop_of = [rule, framing, covering](std::unique_ptr<Source>& part) {
        return covering ? rule.covering_hop(part, framing.length) : framing.hop;
    };
    task.feeder = feed_parts(*task.source, parts, framing, hop_of, welch.log, reporter);
}

void sum_into_bands(Task& task, Welch& welch, const BandChoice& choice, Reporter& reporter) {
    welch.bands = choice.resolved_by(welch.window, reporter);
    task.problem.store.bands = band_sums(welch);
    std::vector<double> middles(welch.bands.size());
    std::ranges::transform(welch.bands, middles.begin(), &OctaveBand::middle);
    welch.bins = Dimension::bands(middles);
}

/// The levels as an array of {part, channel, bin}.
void add_levels(Task& task, const Welch& welch, const Channels& channels) {
    ArrayInfo& output = task.output;
    channels.shape(output, welch.log ? std::optional(welch.parts) : std::nullopt, welch.bins);
    output.value_name = level_heading(welch);
    if (output.parameters) output.parameters->axes = {output.rank() - 1};
    const std::uint64_t first_bin =
        welch.limits().any() && welch.bands.empty() ? crop_bins(task, welch.limits()) : 0;
    task.stages.emplace_back([welch, output, first_bin](std::unique_ptr<Sink> next) {
        return open_averager(welch, write_levels(std::move(next), welch, output, first_bin));
    });
    task.stages.push_back(refuse_overflow(output.type.scalar, welch.signal->name));
}

void add_table_or_plot(Task& task, const Welch& welch, const TaskSetup& setup) {
    task.compose_output([welch, setup](const ArrayInfo&) {
        return open_averager(welch, welch.settings.peaks ? list_tones(welch, setup)
                                    : welch.settings.distortion
                                        ? list_distortion(welch, setup)
                                        : std::make_unique<PsdPlot>(setup.destination.open_file(), welch));
    });
}

/// A plot of a view that the usual segment would leave few bins in is made from its baseband, and `psd` then
/// has both ends of that view. Returns the decimation.
std::uint64_t zoom_into_plot(View& signal, PsdSettings& psd, const TaskSetup& setup) {
    constexpr double least_bins = 64;
    constexpr double zoomed_bins = 512;
    const std::optional<double> rate = signal.info().array.rate;
    const bool has_segments =
        psd.n || psd.hop || psd.seconds.n || psd.seconds.hop || psd.detrend || psd.every;
    if (!is_picture(setup.format()) || !rate || has_segments || lists_tones(psd) || !psd.bands.empty())
        return 1;
    const render::PlotAxis view = frequency_axis(signal.info(), scale_of(psd.plot, render::Scale::linear),
                                                 {psd.fmin, psd.fmax}, psd.fmax.value_or(*rate) / 1000);
    const double bins = (view.high - view.low) / *rate * default_segment;
    if (bins >= least_bins) return 1;
    const std::uint64_t decimation = zoom_in(
        signal, {view.low, view.high, zoomed_bins / bins, 2 * default_segment, std::numbers::sqrt2}, setup);
    if (decimation > 1) std::tie(psd.fmin, psd.fmax) = std::pair(view.low, view.high);
    return decimation;
}

}  // namespace

Task psd_task(std::unique_ptr<Source> source, PsdSettings psd, const TaskSetup& setup) {
    View signal = signal_to_frame(std::move(source), psd.axis, setup);
    const Channels channels = signal.channels;
    require_suitable(signal.info(), psd);
    const std::uint64_t decimation = zoom_into_plot(signal, psd, setup);
    std::optional<BandChoice> bands;
    if (!psd.bands.empty()) bands.emplace(psd, signal.info());
    SegmentRule rule = segment_rule(psd, signal, bands);
    const auto parts = psd.every ? std::optional(parts_of(signal.info(), *psd.every, setup)) : std::nullopt;
    if (parts) rule.most_samples = parts->samples();
    const FrameSettings given{.n = psd.n,
                              .hop = psd.hop,
                              .window = psd.distortion ? distortion_window : psd.window,
                              .seconds = psd.seconds};
    const auto [framing, whole_signal, covering] = segments_of(signal.source, given, rule, setup.reporter);

    // Tones need the phases, so for them the device neither squares nor pools.
    Task task = psd.peaks ? begin_stft_task(std::move(signal), framing, setup)
                          : begin_pooled_task(std::move(signal), framing, setup);
    if (psd.peaks) {
        end_task(task, setup.reporter);
    } else {
        pool_frames(task, pooling_of(psd.average, Pooling::sum), largest_pool(framing, channels.count()));
    }
    task.problem.one_off = whole_signal;
    // An offset would bury the slowest tones, but that of a complex signal is a carrier.
    task.problem.load.remove_mean = psd.detrend || (lists_tones(psd) && !task.problem.load.complex);
    Welch welch{.settings = psd,
                .signal = &task.source->info(),
                .framing = framing,
                .bins = task.output.dimensions.back(),
                .window = task.problem.window,
                .scalar = task.output.type.scalar,
                .pool = task.pool,
                .decimation = decimation};
    if (bands) sum_into_bands(task, welch, *bands, setup.reporter);
    if (parts) feed_in_parts(task, welch, *parts, rule, covering, setup.reporter);
    if (lists_tones(psd) || is_picture(setup.format())) {
        add_table_or_plot(task, welch, setup);
    } else {
        add_levels(task, welch, channels);
    }
    return task;
}

}  // namespace fftpipe
