#include "pipeline/transforms/istft.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "dsp/window.hpp"
#include "fftpipe/error.hpp"
#include "pipeline/feed/frame_feeder.hpp"
#include "pipeline/feed/overlap_feeder.hpp"
#include "pipeline/run/stages.hpp"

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
    if (!is_flat(input) && !array.find(Role::bin) && (array.numpy_order.size() < 2 || is_signal(array))) {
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

void note_assumptions(const SourceInfo& input, const FrameOptions& given, const FrameRecipe& recipe,
                      Reporter& reporter) {
    std::string assumed;
    if (!given.length) assumed += fmt::format(" -n {}", recipe.length);
    if (!given.hop) assumed += fmt::format(" --hop {}", framing_of(recipe).hop);
    if (!given.window) assumed += " --window " + recipe.window;
    if (!given.padding) assumed += " --pad zeros";
    if (!assumed.empty())
        reporter.note(fmt::format("{}: it has no parameters, so assuming{}", input.name, assumed));
}

FrameRecipe recipe_for(const SourceInfo& input, const FrameOptions& given, Reporter& reporter) {
    const std::optional<TransformParameters>& parameters = input.array.parameters;
    if (parameters && parameters->framing) {
        const Framing& framing = *parameters->framing;
        return given.over({.length = parameters->lengths.front(),
                           .window_length = framing.window_length,
                           .hop = framing.hop,
                           .window = framing.window,
                           .padding = framing.padding});
    }
    FrameRecipe defaults;
    if (!is_flat(input))
        defaults.length = std::max<std::uint64_t>(2 * (input.array.dimensions.back().size - 1), 1);
    if (parameters) defaults.length = parameters->lengths.front();
    FrameRecipe recipe = given.over(defaults);
    note_assumptions(input, given, recipe, reporter);
    return recipe;
}

void set_inverse_problem(FftProblem& problem, const SourceInfo& input, const FrameRecipe& recipe) {
    const std::uint64_t half = recipe.length / 2 + 1;
    const std::uint64_t bins = is_flat(input) ? half : input.array.dimensions.back().size;
    if (bins != half && bins != recipe.length) {
        throw UsageError(fmt::format("{}: its {} bins do not fit -n {}, which has {}", input.name, bins,
                                     recipe.length, half));
    }
    const std::optional<TransformParameters>& parameters = input.array.parameters;
    const bool real = bins == half && (bins != recipe.length || !parameters || parameters->real);
    problem.axes = {{bins, recipe.length}};
    problem.direction = Direction::inverse;
    if (real) problem.real_axis = 0;
    problem.shift = !real;
    problem.window = window_of(recipe);
    problem.store.overlap_hop = framing_of(recipe).hop;
    if (!can_be_inverted(problem.window, problem.store.overlap_hop)) {
        throw Error(fmt::format(
            "{}: a {} window of {} at a hop of {} leaves samples out, so they cannot be restored; "
            "make the STFT with a smaller --hop",
            input.name, recipe.window, framing_of(recipe).window_length, problem.store.overlap_hop));
    }
}

/// How long the restored signal is, and how much of it the frames cover.
class SignalExtent {
public:
    SignalExtent(const Task& task, const IstftOptions& given, const FrameCut& cut, Reporter& reporter)
        : input_(task.source->info()), stated_(given.length), cut_(cut), reporter_(reporter) {
        const std::optional<TransformParameters>& parameters = input_.array.parameters;
        same_frames_ = parameters && parameters->framing && parameters->framing->hop == cut.hop &&
                       parameters->framing->padding == cut.padding && parameters->lengths.front() == cut.size;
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
        return frames == unknown_size ? unknown_size : cut_.extent_of(frames) - 2 * cut_.padding_before();
    }

    std::uint64_t settle(std::uint64_t frames) const {
        const std::uint64_t samples = length(frames);
        if (samples == 0)
            throw Error(input_.name + ": one centred frame holds no whole sample; state a --length");
        const std::uint64_t start = cut_.padding_before();
        const std::uint64_t covered_end = cut_.extent_of(frames) - last_zeros_;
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
    const FrameCut cut_;
    Reporter& reporter_;
    /// The recorded length holds only for the framing that it was recorded with.
    bool same_frames_;
    std::uint64_t first_weight_;
    std::uint64_t last_zeros_;
};

}  // namespace

Task istft_task(std::unique_ptr<Source> source, const IstftOptions& istft, const JobOptions& options,
                Reporter& reporter) {
    require_stft(source->info());
    View spectra = frames_of_spectra(std::move(source));
    Task task = begin_task(std::move(spectra.source), options, reporter);
    const SourceInfo& input = task.source->info();
    const FrameRecipe recipe = recipe_for(input, istft.frames, reporter);
    set_inverse_problem(task.problem, input, recipe);
    end_task(task, reporter);

    const FrameCut cut = cut_of(recipe);
    const FrameCut reading = FrameCut::consecutive(is_flat(input) ? task.problem.axes.front().input_size : 1,
                                                   Remainder::unexpected);
    const SignalExtent extent(task, istft, cut, reporter);
    const auto length = [extent, reading, &input] {
        return extent.length(reading.frames_of(input.array.dimensions.front().size));
    };
    std::unique_ptr<Feeder> frames = feed_rows(*task.source, reading, spectra.channels.count(), reporter);
    spectra.channels.shape(task.output, Dimension{Role::sample, length()}, std::nullopt);
    task.feeder = feed_overlap_add(std::move(frames), cut, task.output.step_bytes(),
                                   [extent](std::uint64_t count) { return extent.settle(count); });
    task.stages.push_back(fit_length(task.output.step_bytes(), 0, length));
    if (input.array.rate) task.frame_seconds = static_cast<double>(cut.hop) / *input.array.rate;
    return task;
}

}  // namespace fftpipe
