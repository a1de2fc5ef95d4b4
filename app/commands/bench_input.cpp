#include "commands/bench_input.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "plan/blocks.hpp"
#include "reference/numbers.hpp"

namespace fftpipe {
namespace {

/// The bytes of `start`, and then silence. Some commands read ahead while they plan their work.
class StandIn final : public CountedSource {
public:
    explicit StandIn(SourceInfo info, std::vector<std::byte> start = {})
        : CountedSource(std::move(info)), start_(std::move(start)) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::uint64_t done = steps_done() * info().array.step_bytes();
        const std::uint64_t left = info().size_hint.value_or(0) * info().array.step_bytes() - done;
        const std::size_t bytes = std::min<std::uint64_t>(buffer.size(), left);
        std::fill_n(buffer.begin(), bytes, std::byte{});
        if (done < start_.size())
            std::copy_n(&start_[done], std::min(bytes, start_.size() - done), buffer.begin());
        return bytes;
    }

    const std::vector<std::byte> start_;
};

/// Real noise, as a second signal.
class SeededTaps final : public Entry {
public:
    SeededTaps(std::uint64_t taps, std::optional<double> rate) : taps_(taps), rate_(rate) {}

    std::unique_ptr<Source> open(const InputOptions&, Reporter&) const override {
        return std::make_unique<StandIn>(
            SourceInfo{.name = "the benchmark's taps",
                       .array = signal_array({Scalar::f32, false}, 1, rate_),
                       .size_hint = taps_},
            reference::random_input({.axes = {{taps_, taps_}}, .load = {.complex = false}}, {}, 1));
    }

private:
    const std::uint64_t taps_;
    const std::optional<double> rate_;
};

constexpr Names<Scalar, 6> scalar_names{{{"s8", Scalar::s8},
                                         {"u8", Scalar::u8},
                                         {"s16", Scalar::s16},
                                         {"f16", Scalar::f16},
                                         {"f32", Scalar::f32},
                                         {"f64", Scalar::f64}}};

/// The whole frames in a channel of `samples`, or the blocks of a filter that cover it. For an inverse
/// transform, the samples are those of its output.
std::uint64_t frames_in(const Task& task, std::uint64_t samples) {
    const Rows one = task.feeder->rows(1);
    if (task.problem.filter) return ceil_div(samples, one.hop);
    const Axis& axis = task.problem.axes.front();
    const bool forward = task.problem.direction == Direction::forward;
    const std::uint64_t size = forward ? axis.input_size : axis.length;
    const std::uint64_t hop = forward ? one.hop : task.problem.store.overlap_hop;
    return (std::max(samples, size) - size) / (hop != 0 ? hop : size) + 1;
}

}  // namespace

void BenchInput::declare(OptionList& options) {
    options.count("--points", "P", "Samples in the signal [16777216]", points_, sample_counts);
    if (benchmark_.whole_by_default) {
        options.add("--shape", "AxBx...", "An array in place of the signal; --axis says what to transform",
                    [this](const std::string& text) { set_shape(text); });
    }
    if (has_taps())
        options.count("--taps", "N", "Samples in the second signal, which is real noise [1025]", taps_,
                      {1, max_taps});
    options.word("--from", "The input's type [that of the result]", type_,
                 {"cs8", "cu8", "s16", "cs16", "f16", "cf16", "f32", "cf32", "f64", "cf64"});
}

Task BenchInput::start(const JobDefinition& job, const Invocation& invocation) {
    job.format_for(unused_);
    const SourceInfo input = input_for(job, invocation);
    if (job.second) job.second->read_from(std::make_shared<SeededTaps>(taps_, input.array.rate));
    return job.start(std::make_unique<StandIn>(input), unused_, silent_);
}

Rows BenchInput::rows(const JobDefinition& job, const Task& task) const {
    return task.rows(shape_.empty() ? frames_in(task, points_ / channels_of(job))
                                    : task.feeder->expected_frames().value_or(1));
}

void BenchInput::set_shape(const std::string& text) {
    double points = 1;
    for (const std::string& size : split_list(text, 'x')) {
        shape_.push_back(parse_count(size, sample_counts));
        points *= static_cast<double>(shape_.back());
    }
    if (shape_.size() > limits::rank || points > sample_counts.highest)
        throw UsageError("the array is too large");
}

std::uint32_t BenchInput::channels_of(const JobDefinition& job) const {
    return job.options.input.channels.value_or(benchmark_.second == Benchmark::Second::channel ? 2 : 1);
}

SourceInfo BenchInput::input_for(const JobDefinition& job, const Invocation& invocation) const {
    const JobOptions& options = job.options;
    SampleType type{options.precision.value_or(Scalar::f32),
                    benchmark_.complex_input && (job.inverse || !invocation.given.contains("--real"))};
    if (const bool complex = type_.starts_with('c'); !type_.empty())
        type = {value_named(scalar_names, type_.substr(complex ? 1 : 0)).value_or(type.scalar), complex};
    if (size_of(type.scalar) == 1 && !options.input.keep_bytes) type.scalar = Scalar::s16;
    const std::uint32_t channels = channels_of(job);
    const double rate = options.input.rate.value_or(options.selection.rate.value_or(44100));
    SourceInfo input{.name = "the benchmark's input",
                     .array = signal_array(type, channels, rate),
                     .size_hint = ceil_div(points_, channels)};
    ArrayInfo& array = input.array;
    array.layout = options.input.layout.value_or(Layout::interleaved);
    array.full_scale = true;
    if (type.scalar == Scalar::u8) array.zero = 127.5;
    const bool framed = invocation.given.contains("-n");
    if (benchmark_.whole_by_default && !framed) array.dimensions.front().size = *input.size_hint;
    if (shape_.empty()) return input;

    if (framed || invocation.given.contains("--points") || channels != 1) {
        throw UsageError("--shape states all sizes; leave out -n, --points and --channels");
    }
    input.kind = SourceKind::array;
    input.size_hint = shape_.front();
    array.dimensions.clear();
    array.numpy_order.clear();
    for (const std::uint64_t size : shape_) {
        array.numpy_order.push_back(array.dimensions.size());
        array.dimensions.push_back({Role::other, size});
    }
    return input;
}

}  // namespace fftpipe
