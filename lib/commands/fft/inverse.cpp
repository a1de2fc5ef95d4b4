
#include <algorithm>
#include <numeric>

#include "commands/fft/array_task.hpp"
#include "commands/fft/fft.hpp"
#include "core/setting.hpp"
#include "core/spellings.hpp"
#include "fftpipe/error.hpp"
#include "plan/shape.hpp"
#include "run/stages.hpp"
#include "signal/adapters.hpp"
#include "signal/frame_feeder.hpp"

namespace fftpipe {
namespace {

/// The settings of `ifft` together with the input's parameters, where those apply.
class Inverse {
public:
    Inverse(const SourceInfo& input, const FftSettings& fft, const TaskSetup& setup)
        : name_(input.name), fft_(fft), setup_(setup), axes_(axes_of(fft, input, Role::bin)) {
        const std::optional<TransformParameters>& found = input.array.parameters;
        if (!found && input.kind == SourceKind::array) note_assumptions(input.array);
        if (!found || (names_axes(fft) && !std::ranges::is_permutation(axes_, found->axes))) return;
        check_parameters(*found);
        if (!input.array.type.complex) {
            throw UsageError(name_ +
                             spelled(": ifft needs complex spectra, and these values are real; leave `value` "
                                     "out of fft, or save them as .npy to invert them as they are"));
        }
        parameters_ = found;
        axes_ = found->axes;
    }

    Task task_for(std::unique_ptr<Source> source) const {
        check_lengths(fft_, axes_.size());
        const ArrayInfo& array = source->info().array;
        const std::size_t bin = array.numpy_order[axes_.back()];
        const std::optional<std::size_t> frame = array.find(Role::frame);
        if (axes_.size() == 1 && frame && *frame != bin) {
            return framed_task(view_as_spectra(std::move(source), frame, bin));
        }
        const bool rows_are_frames =
            !fft_.n || parameters_ || (array.rank() > 1 && array.dimensions[bin].size == bins_of_frame());
        const bool flat = is_signal(array) && axes_.size() == 1 && bin == 0;
        if (rows_are_frames && !flat) return array_task(std::move(source));
        const std::optional<int> axis = fft_.n ? single_axis(fft_) : std::nullopt;
        return flat_task(view_as_signal(std::move(source), axis, {}, setup_.reporter));
    }

private:
    bool real() const { return fft_.real || (parameters_ && parameters_->real); }

    /// Only where a bare array looks like one whose parameters were lost.
    void note_assumptions(const ArrayInfo& array) const {
        const std::vector<std::uint64_t> shape = array.numpy_shape();
        const std::uint64_t bins = shape[axes_.back()];
        const std::string start = name_ + ": it has no parameters, so assuming ";
        if (array.type == SampleType{Scalar::f16, false} && shape.back() == 2) {
            setup_.reporter.note(
                start + spelled("real values; if its last axis is re, im, keep its .npy.json or use `pipe`"));
        } else if (array.type.complex && !fft_.real && !fft_.n && bins > 8 && bins % 8 == 1) {
            setup_.reporter.note(
                message("{}that its {} bins are two-sided; for those of rfft, give `real`", start, bins));
        }
    }

    void check_parameters(const TransformParameters& found) const {
        if (found.framing) throw UsageError(name_ + ": these spectra come from stft; use istft");
        if (fft_.n && fft_.n != found.input_sizes.back()) {
            throw UsageError(
                message("{}: its parameters say `n` {}; leave `n` out", name_, found.input_sizes.back()));
        }
        if (fft_.real && found.shift && !found.real) {
            throw UsageError(name_ + spelled(": it holds shifted, two-sided spectra; leave `real` out"));
        }
    }

    std::uint64_t bins_of_frame() const {
        const std::uint64_t length = length_along(fft_, 0, fft_.n.value_or(0));
        return real() ? length / 2 + 1 : length;
    }

    /// The length of the transform along the `index`th axis.
    std::uint64_t length_of(std::size_t index, std::uint64_t bins) const {
        if (parameters_) return length_along(fft_, index, parameters_->lengths[index]);
        const bool one_sided = real() && index + 1 == axes_.size();
        const std::uint64_t length =
            length_along(fft_, index, fft_.n.value_or(one_sided ? 2 * (bins - 1) : bins));
        if (length == 0)
            throw UsageError(name_ + spelled(": one bin gives no length for `real`; state `length` 1"));
        return length;
    }

    /// How much of that length is signal, and not the padding of `fft`'s `length`.
    std::uint64_t samples_of(std::size_t index, std::uint64_t length) const {
        const bool as_recorded = parameters_ && fft_.length.empty();
        return std::min(length, as_recorded ? parameters_->input_sizes[index] : fft_.n.value_or(length));
    }

    /// Sets the lengths of the `transformed` axes of the problem, and returns how much of a row is signal.
    Excerpt set_problem(Task& task, const std::vector<std::size_t>& transformed) const {
        FftProblem& problem = task.problem;
        problem.direction = Direction::inverse;
        problem.norm =
            value_named(norm_names, fft_.norm).value_or(parameters_ ? parameters_->norm : Norm::backward);
        problem.shift = fft_.shift || (parameters_ && parameters_->shift);
        if (real()) problem.real_axis = transformed.back();
        if (real() && value_of(fft_).value != Value::complex) {
            throw UsageError(name_ + spelled(": the inverse is a real signal, so `value` does not apply"));
        }
        choose_value(task, value_of(fft_));
        Excerpt row{.kept = output_shape(problem)};
        for (std::size_t i = 0; i < transformed.size(); ++i) {
            Axis& axis = problem.axes[transformed[i]];
            axis.length = length_of(i, axis.input_size);
            row.kept[transformed[i]] = samples_of(i, axis.length);
        }
        row.shape = output_shape(problem);
        row.order.resize(row.shape.size());
        std::iota(row.order.begin(), row.order.end(), 0);
        end_task(task, setup_.reporter);
        return row;
    }

    /// Drops the padding that `fft` added, and for audio the imaginary parts of a signal that had none.
    void add_excerpt(Task& task, Excerpt row) const {
        SampleType& type = task.output.type;
        if (type.complex) {
            const bool audio = is_audio(setup_.format());
            type.complex = !(audio && parameters_ && !parameters_->complex_signal);
            const bool block = task.output.layout == Layout::block;
            row.shape.insert(row.shape.end() - (block ? 1 : 0), 2);
            row.kept.insert(row.kept.end() - (block ? 1 : 0), type.complex ? 2 : 1);
            row.order.push_back(row.order.size());
        }
        if (row.kept == row.shape && std::ranges::is_sorted(row.order)) return;
        task.stages.push_back(take_excerpt(row, size_of(type.scalar)));
    }

    Task array_task(std::unique_ptr<Source> source) const {
        ArrayTask array(std::move(source), axes_, setup_);
        if (!parameters_ && array.task.source->info().array.parameters) array.task.output.rate.reset();
        const Excerpt row = set_problem(array.task, array.transformed);
        for (std::size_t i = 0; i < axes_.size(); ++i) {
            ArrayInfo& output = array.task.output;
            output.along(axes_[i]) = {axes_.size() == 1 ? Role::sample : Role::other,
                                      row.kept[array.transformed[i]]};
        }
        add_excerpt(array.task, row);
        return std::move(array.task);
    }

    Task framed_task(View spectra) const {
        Task task = begin_task(std::move(spectra.source), setup_);
        const ArrayInfo& input = task.source->info().array;
        task.feeder = feed_rows(*task.source, Framing{}, spectra.channels.count(), setup_.reporter);
        task.problem.axes = {{.input_size = input.dimensions.back().size}};
        join_frames(task, spectra.channels, input.dimensions.front().size);
        return task;
    }

    /// Bins that come as a signal's samples do. Raw ones go frame by frame, and then channel by channel.
    Task flat_task(View bins) const {
        if (!fft_.n) bins.source = with_known_length(std::move(bins.source));
        Task task = begin_task(std::move(bins.source), setup_);
        const SourceInfo& input = task.source->info();
        const std::uint64_t size = input.array.dimensions.front().size;
        const bool in_rows = input.array.layout == Layout::block ||
                             (input.kind == SourceKind::raw && bins.channels.count() > 1);
        const auto framing = Framing{.length = fft_.n ? bins_of_frame() : size,
                                     .remainder = in_rows ? Remainder::unexpected : Remainder::zero_padded};
        task.feeder = in_rows ? feed_rows(*task.source, framing, bins.channels.count(), setup_.reporter)
                              : feed_signal(*task.source, framing, setup_.reporter);
        task.problem.axes = {{.input_size = framing.size()}};
        task.problem.one_off = !fft_.n;
        join_frames(task, bins.channels, framing.frames_of(size));
        return task;
    }

    /// Makes one signal of the frames, unless they are wanted as rows.
    void join_frames(Task& task, const Channels& channels, std::uint64_t frames) const {
        Excerpt frame = set_problem(task, {0});
        const std::uint64_t samples = frame.kept.front();
        const bool whole = task.problem.one_off;
        if (task.output.rate) task.frame_seconds = static_cast<double>(samples) / *task.output.rate;
        if (task.output.layout == Layout::block ||
            (setup_.format() == OutputFormat::npy && !parameters_ && !whole)) {
            add_excerpt(task, frame);
            channels.shape(task.output, whole ? std::nullopt : std::optional(Dimension{Role::frame, frames}),
                           Dimension{Role::sample, samples});
            return;
        }
        if (const std::uint64_t count = channels.count(); count > 1) {
            frame = {.shape = {count, frame.shape.front()}, .kept = {count, samples}, .order = {1, 0}};
        }
        add_excerpt(task, frame);
        const bool as_recorded = parameters_ && parameters_->input_sizes.front() == samples;
        const auto length = [&input = task.source->info().array, as_recorded,
                             known = frames == unknown_size ? frames : frames * samples] {
            return as_recorded && input.parameters ? input.parameters->signal_length.value_or(known) : known;
        };
        channels.shape(task.output, Dimension{Role::sample, length()}, std::nullopt);
        if (as_recorded) task.stages.push_back(fit_length(task.output.step_bytes(), samples - 1, length));
    }

    const std::string name_;
    const FftSettings& fft_;
    const TaskSetup& setup_;
    std::vector<std::size_t> axes_;
    std::optional<TransformParameters> parameters_;
};

}  // namespace

Task ifft_task(std::unique_ptr<Source> source, const FftSettings& fft, const TaskSetup& setup) {
    const Inverse inverse(source->info(), fft, setup);
    return inverse.task_for(std::move(source));
}

}  // namespace fftpipe
