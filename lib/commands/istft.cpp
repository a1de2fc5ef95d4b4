// The inverse of stft. A setting that is given wins over the input's parameters.
#include <algorithm>

#include "commands/common/frames.hpp"
#include "core/setting.hpp"
#include "core/spellings.hpp"
#include "dsp/window.hpp"
#include "run/stages.hpp"
#include "signal/frame_feeder.hpp"
#include "signal/overlap_feeder.hpp"

namespace fftpipe {
namespace {

/// Raw spectra have no shape of their own, so a frame is a run of the source's steps.
bool is_flat(const SourceInfo& input) {
    return input.kind == SourceKind::raw;
}

void require_stft(const SourceInfo& input) {
    const ArrayInfo& array = input.array;
    if (!array.type.complex) {
        throw UsageError(input.name +
                         ": istft needs complex spectra, as stft writes them, and these values are real");
    }
    if (input.kind != SourceKind::text && array.parameters && !array.parameters->framing) {
        throw UsageError(input.name + ": these spectra come from fft; use ifft");
    }
    if (!is_flat(input) && !array.find(Role::bin) && (array.rank() < 2 || is_signal(array))) {
        throw UsageError(input.name + ": istft needs an array of shape (bins, frames)");
    }
}

View frames_of_spectra(std::unique_ptr<Source> source) {
    const ArrayInfo& array = source->info().array;
    if (is_flat(source->info())) {
        const Channels channels(source->info(), {0});
        return {std::move(source), channels};
    }
    const std::optional<std::size_t> bin = array.find(Role::bin);
    const std::optional<std::size_t> frame = bin ? array.find(Role::frame) : array.numpy_order.back();
    const std::size_t bin_dimension = bin ? *bin : *(array.numpy_order.end() - 2);
    return view_as_spectra(std::move(source), frame, bin_dimension);
}

Framing framing_for(const SourceInfo& input, const FrameSettings& given, Reporter& reporter) {
    const std::optional<TransformParameters>& parameters = input.array.parameters;
    if (parameters && parameters->framing) {
        const Framing& stored = *parameters->framing;
        return framing_of(given, {stored.length, stored.window_length, stored.hop, stored.window,
                                  std::string(name_in(padding_names, stored.padding))});
    }
    FrameSettings usual;
    if (!is_flat(input)) usual.n = std::max<std::uint64_t>(2 * (input.array.dimensions.back().size - 1), 1);
    if (parameters) usual.n = parameters->lengths.front();
    Framing framing = framing_of(given, usual);
    std::string assumed;
    if (!given.n) assumed += message(" `n` {}", framing.length);
    if (!given.hop) assumed += message(" `hop` {}", framing.hop);
    if (!given.window) assumed += message(" `window` {}", framing.window);
    if (!given.pad) assumed += message(" `pad` zeros");
    if (!assumed.empty()) reporter.note(input.name + ": it has no parameters, so assuming" + assumed);
    return framing;
}

void set_inverse_problem(FftProblem& problem, const SourceInfo& input, const Framing& framing) {
    const std::uint64_t half = framing.length / 2 + 1;
    const std::uint64_t bins = is_flat(input) ? half : input.array.dimensions.back().size;
    if (bins != half && bins != framing.length) {
        throw UsageError(message("{}: its {} bins do not fit `n` {}, which has {}", input.name, bins,
                                 framing.length, half));
    }
    const std::optional<TransformParameters>& parameters = input.array.parameters;
    const bool real = bins == half && (bins != framing.length || !parameters || parameters->real);
    problem.axes = {{bins, framing.length}};
    problem.direction = Direction::inverse;
    if (real) problem.real_axis = 0;
    problem.shift = !real;
    problem.window = window_of(framing);
    problem.store.overlap_hop = framing.hop;
    if (!can_be_inverted(problem.window, problem.store.overlap_hop)) {
        throw Error(
            message("{}: a {} window of {} at a hop of {} leaves samples out, so they cannot be restored; "
                    "make the STFT with a smaller `hop`",
                    input.name, framing.window, framing.window_length, problem.store.overlap_hop));
    }
}

/// How long the restored signal is, and how much of it the frames cover.
class RestoredLength {
public:
    RestoredLength(const Task& task, const IstftSettings& given, const Framing& framing, Reporter& reporter)
        : input_(task.source->info()), stated_(given.length), framing_(framing), reporter_(reporter) {
        const std::optional<TransformParameters>& parameters = input_.array.parameters;
        same_frames_ = parameters && parameters->framing && parameters->framing->hop == framing.hop &&
                       parameters->framing->padding == framing.padding &&
                       parameters->lengths.front() == framing.size();
        const std::vector<double>& window = task.problem.window;
        const auto has_weight = [](double weight) { return weight != 0; };
        first_weight_ = std::find_if(window.begin(), window.end(), has_weight) - window.begin();
        last_zeros_ = std::find_if(window.rbegin(), window.rend(), has_weight) - window.rbegin();
    }

    /// `unknown_size` while it depends on what has not been read yet.
    std::uint64_t length(std::uint64_t frames) const {
        if (stated_) return *stated_;
        const std::optional<TransformParameters>& parameters = input_.array.parameters;
        if (same_frames_ && parameters && parameters->signal_length) return *parameters->signal_length;
        return frames == unknown_size ? unknown_size
                                      : framing_.span_of(frames) - 2 * framing_.padding_before();
    }

    std::uint64_t settle(std::uint64_t frames) const {
        const std::uint64_t samples = length(frames);
        if (samples == 0)
            throw Error(input_.name + spelled(": one centred frame holds no whole sample; state a `length`"));
        const std::uint64_t start = framing_.padding_before();
        const std::uint64_t covered_end = framing_.span_of(frames) - last_zeros_;
        const std::uint64_t before = std::max(first_weight_, start) - start;
        const std::uint64_t after = std::max(start + samples, covered_end) - covered_end;
        if (before + after > 0) {
            reporter_.warning(
                fmt::format("{}: samples that no frame covers are 0: {} at the start and {} at the end",
                            input_.name, before, after));
        }
        return samples;
    }

private:
    const SourceInfo& input_;
    const std::optional<std::uint64_t> stated_;
    const Framing framing_;
    Reporter& reporter_;
    /// The recorded length holds only for the framing that it was recorded with.
    bool same_frames_;
    std::uint64_t first_weight_;
    std::uint64_t last_zeros_;
};

Task istft_task(std::unique_ptr<Source> source, IstftSettings istft, const TaskSetup& setup) {
    Reporter& reporter = setup.reporter;
    require_stft(source->info());
    FrameSettings& given = istft.frames;
    SampleCounter{source->info(), source->info().array.rate}.count(given.seconds, given.n, given.win_length,
                                                                   given.hop);
    View spectra = frames_of_spectra(std::move(source));
    Task task = begin_task(std::move(spectra.source), setup);
    const SourceInfo& input = task.source->info();
    const Framing framing = framing_for(input, given, reporter);
    set_inverse_problem(task.problem, input, framing);
    end_task(task, reporter);

    const Framing reading = Framing{.length = is_flat(input) ? task.problem.axes.front().input_size : 1,
                                    .remainder = Remainder::unexpected};
    const RestoredLength restored(task, istft, framing, reporter);
    const auto length = [restored, reading, &input] {
        return restored.length(reading.frames_of(input.array.dimensions.front().size));
    };
    std::unique_ptr<Feeder> frames = feed_rows(*task.source, reading, spectra.channels.count(), reporter);
    spectra.channels.shape(task.output, Dimension{Role::sample, length()}, std::nullopt);
    task.feeder = feed_overlap_add(std::move(frames), framing, task.output.step_bytes(),
                                   [restored](std::uint64_t count) { return restored.settle(count); });
    task.stages.push_back(fit_length(task.output.step_bytes(), 0, length));
    if (input.array.rate) task.frame_seconds = static_cast<double>(framing.hop) / *input.array.rate;
    return task;
}

}  // namespace

void IstftSettings::describe(OptionList& options, JobSettings&) {
    describe_frames(options, frames.n, frames.win_length, frames.hop, frames.window, frames.pad,
                    frames.seconds, "2 * (bins - 1)");
    options.count("length", "L", "Cut or zero-pad the signal to L samples", length, sample_counts);
    options.hide({"layout"});
    options.offer("to", signal_formats());
}

Job make_job(const IstftSettings& given, const JobSettings& shared) {
    IstftSettings settings = given;
    JobDefinition job{.options = checked_options(settings, shared), .inverse = true};
    if (job.options.layout == Layout::block)
        throw UsageError(message("`layout` block splits rows, and istft writes one signal"));
    job.make_task = [settings](std::unique_ptr<Source> source, const TaskSetup& setup) {
        return istft_task(std::move(source), settings, setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
