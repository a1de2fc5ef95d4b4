#include "commands/spectrogram/clip_steps.hpp"

#include <utility>

#include "commands/spectrogram/clip_finish.hpp"
#include "commands/spectrogram/frame_energy.hpp"
#include "core/arithmetic.hpp"
#include "run/clip_stages.hpp"
#include "run/stages.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

/// The result of a piece is held in memory, to be transposed.
constexpr std::uint64_t most_piece_values = 1 << 28;

std::optional<std::uint64_t> samples_in(const SourceInfo& signal, const std::string& name,
                                        std::optional<double> seconds) {
    std::optional<std::uint64_t> samples;
    SampleCounter{signal, signal.array.rate}.count(name, seconds, samples, sample_counts);
    return samples;
}

std::uint64_t divided_up(std::uint64_t size, std::uint64_t divisor) {
    return size == unknown_size ? size : ceil_div(size, divisor);
}

}  // namespace

ClipSteps::ClipSteps(View& signal, const SpectrogramRequest& request, const TaskSetup& setup)
    : request_(request), reporter_(setup.reporter), unpadded_(signal.info()) {
    std::unique_ptr<Source>& source = signal.source;
    const double preemphasis = request.recipe.signal.preemphasis;
    const auto least = samples_in(source->info(), "pad_to", request.recipe.signal.pad_to);
    const auto piece = samples_in(source->info(), "chunk", request.given.chunk);
    if (preemphasis != 0) {
        source = as_floats(std::move(source), setup.options.selection.f64);
    } else if ((least || piece) && gives_bytes(*source)) {
        source = converted(std::move(source), Scalar::s16);
    }
    if (least) source = padded_to(std::move(source), *least);
    const SignalStep step = [preemphasis](std::unique_ptr<Source> clip) {
        return preemphasis != 0 ? preemphasised(std::move(clip), preemphasis) : std::move(clip);
    };
    if (!piece) {
        source = step(std::move(source));
        return;
    }
    const SourceInfo& whole = source->info();
    if (request.framing().frames_of(*piece) == 0)
        throw UsageError(message("{}: a `chunk` of {} samples is too short for a frame", whole.name, *piece));
    piece_axis_ = {
        Role::frame,
        divided_up(whole.array.dimensions.front().size, *piece),
        {.interval = static_cast<double>(*piece) / whole.array.rate.value_or(1), .first_time = whole.origin}};
    source = laid_out_in_pieces(std::move(source), pieces_.emplace(request.framing(), *piece), step);
}

void ClipSteps::add_stages(Task& task) const {
    task.unpadded = &unpadded_;
    ArrayInfo& output = task.output;
    const bool energy = request_.recipe.values.cepstrum.energy;
    const std::uint64_t bands = output.dimensions.back().size;
    if (energy) append_frame_energy(task, bands);
    // Stages get f32 in place of f16.
    const std::size_t number_bytes = size_of(std::max(task.problem.store.scalar, Scalar::f32));
    const std::size_t frame_bytes = task.rows(1).channels * (bands + (energy ? 1 : 0)) * number_bytes;

    if (pieces_) output.dimensions.front() = Dimension::frames(pieces_->framing, pieces_->samples);
    const std::vector<Stage> stages = stages_of_a_clip(task, number_bytes, frame_bytes);
    // Files take the time from a frame to the next from here.
    if (output.parameters && output.parameters->framing)
        output.parameters->framing->hop = output.dimensions.front().grid.step;
    if (!pieces_) {
        task.stages.insert(task.stages.end(), stages.begin(), stages.end());
        return;
    }
    task.stages.push_back(for_each_clip(stages, frame_bytes, pieces_->frames, pieces_->period));
    add_piece_axis(task);
}

std::vector<Stage> ClipSteps::stages_of_a_clip(Task& task, std::size_t number_bytes,
                                               std::size_t frame_bytes) const {
    const ValueRecipe& values = request_.recipe.values;
    const std::uint32_t channels = task.rows(1).channels;
    Dimension& frames = task.output.dimensions.front();
    Dimension& bands = task.output.dimensions.back();
    std::vector<Stage> stages;
    if (values.frames > 0) {
        stages.push_back(warn_of_cut(task.source->info().name, frame_bytes));
        stages.push_back(fit_length(frame_bytes, 0, [count = values.frames] { return count; }));
        frames.size = values.frames;
    }
    if (needs_finishing(values))
        stages.push_back(finish_levels(values, channels, bands.size, task.problem.store.scalar));
    if (values.cepstrum.coefficients > 0) {
        bands = {Role::band, values.cepstrum.coefficients};
        task.output.value_name = "mfcc";
    }
    if (values.stack > 1) {
        stages.push_back(stack_frames(values.stack, channels, bands.size * number_bytes));
        bands = {Role::band, bands.size * values.stack};
        frames = {
            Role::frame, divided_up(frames.size, values.stack), {.step = frames.grid.step * values.stack}};
    }
    return stages;
}

Stage ClipSteps::warn_of_cut(const std::string& name, std::size_t frame_bytes) const {
    return count_steps(frame_bytes, [name, kept = request_.recipe.values.frames, &reporter = reporter_,
                                     warned = std::make_shared<bool>()](std::uint64_t frames) {
        if (frames <= kept || std::exchange(*warned, true)) return;
        reporter.warning(
            message("{}: the preset keeps {} of a clip's {} frames. To keep all, give a `chunk` that is "
                    "short enough",
                    name, kept, frames));
    });
}

void ClipSteps::add_piece_axis(Task& task) const {
    ArrayInfo& output = task.output;
    if (output.dimensions.front().size > most_piece_values / (output.step_bytes() / output.type.bytes())) {
        throw UsageError(message("{}: a piece would give over {} values; lower `chunk`",
                                 task.source->info().name, most_piece_values));
    }
    output.prepend(piece_axis_);
}

}  // namespace fftpipe
