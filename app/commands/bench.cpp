// Times the device work of a transform command on noise, and checks the result.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/command.hpp"
#include "commands/common/job_settings.hpp"
#include "core/arithmetic.hpp"
#include "device/open_device.hpp"
#include "device/timing.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"
#include "io/counted_source.hpp"
#include "io/limits.hpp"
#include "plan/blocks.hpp"
#include "plan/shape.hpp"
#include "reference/numbers.hpp"
#include "reference/trial.hpp"

namespace fftpipe {
namespace {

/// The check samples long rows, so its estimate scatters around the true error.
constexpr double allowance = 2;

/// Stands for a signal while the command plans its work, for which a picture reads ahead: `start`, and then
/// silence.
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

bool affects_device_work(const Option& option) {
    constexpr std::string_view kept[] = {"--rate", "--channels", "--input-layout", "--layout", "--to"};
    return (option.group != "Input" && option.group != "Output" && option.group != "Second signal") ||
           std::ranges::count(kept, option.names) > 0;
}

constexpr Names<Scalar, 6> scalar_names{{{"s8", Scalar::s8},
                                         {"u8", Scalar::u8},
                                         {"s16", Scalar::s16},
                                         {"f16", Scalar::f16},
                                         {"f32", Scalar::f32},
                                         {"f64", Scalar::f64}}};

/// The whole frames in a channel of `samples`, which is the output of an inverse transform. A filter's blocks
/// cover it.
std::uint64_t frames_in(const Task& task, std::uint64_t samples) {
    const Rows one = task.feeder->rows(1);
    if (task.problem.filter) return ceil_div(samples, one.hop);
    const Axis& axis = task.problem.axes.front();
    const bool forward = task.problem.direction == Direction::forward;
    const std::uint64_t size = forward ? axis.input_size : axis.length;
    const std::uint64_t hop = forward ? one.hop : task.problem.store.overlap_hop;
    return (std::max(samples, size) - size) / (hop != 0 ? hop : size) + 1;
}

void require_room(const FftProblem& problem, const Rows& rows, const DeviceInfo& device) {
    const std::uint64_t input = input_bytes(problem, rows);
    const std::uint64_t output = output_bytes(problem, rows);
    const DeviceLimits& limits = device.limits;
    if (std::max(input, output) <= limits.buffer_bytes && input + output <= limits.memory_bytes) return;
    throw Error(fmt::format("{} MB in and {} MB out do not fit {}, whose buffers hold {} MB; lower --points",
                            input >> 20, output >> 20, device.name, limits.buffer_bytes >> 20));
}

class BenchCommand final : public Command {
public:
    explicit BenchCommand(const JobCommandEntry& entry)
        : benchmark_(entry.benchmark), command_(entry.make()) {}

    void declare(OptionList& options) override {
        options.group("Benchmark");
        options.count("--points", "P", "Samples in the signal [16777216]", points_, sample_counts);
        if (benchmark_.whole_by_default) {
            options.add("--shape", "AxBx...",
                        "An array in place of the signal; --axis says what to transform",
                        [this](const std::string& text) { set_shape(text); });
        }
        if (benchmark_.second == Benchmark::Second::taps)
            options.count("--taps", "N", "Samples in the second signal, which is real noise [1025]", taps_,
                          {1, max_taps});
        options.word("--from", "The input's type [that of the result]", type_,
                     {"cs8", "cu8", "s16", "cs16", "f16", "cf16", "f32", "cf32", "f64", "cf64"});
        options.flag("--json", "Print a line of JSON", json_);
        options.flag("--paced", "Print 'ready' and 'timed' around the timing, and wait for a line after each",
                     paced_);
        OptionList all;
        command_->declare(all);
        for (const Option& option : all.options()) {
            if (affects_device_work(option)) options.add(option.names, {}, {}, {}) = option;
            if (option.names == "--with" && benchmark_.second == Benchmark::Second::taps) option.set("noise");
        }
        options.hide_group("Pictures");
        options.hide_group("Terminal");
    }

    int run(const Invocation& invocation, Console& console) override {
        if (command_->shared.to.empty()) command_->shared.to = "npy";
        const Job job = command_->job();
        const FileDestination unused("/dev/null");
        job.definition().format_for(unused);
        Reporter silent;
        const SourceInfo input = input_for(job.definition(), invocation);
        if (const auto& second = job.definition().second)
            second->read_from(std::make_shared<SeededTaps>(taps_, input.array.rate));
        const Task task = job.definition().start(std::make_unique<StandIn>(input), unused, silent);
        const FftProblem& problem = task.problem;
        const Rows rows = task.rows(shape_.empty() ? frames_in(task, points_ / channels_of(job.definition()))
                                                   : task.feeder->expected_frames().value_or(1));

        device_ = open_device(invocation.device, endless_work_on(problem));
        require_room(problem, rows, device_->info());
        const std::unique_ptr<const Transform> transform = device_->prepare(problem);
        console.detail(describe(transform->plan()));

        reference::Trial trial(problem, rows, paced_);
        const DeviceTiming timing = trial.in_turn(
            [&] { return time_on_device(*device_, *transform, rows, trial.input(), trial.output()); });
        report(problem, rows, timing, trial.relative_error());
        return 0;
    }

private:
    void set_shape(const std::string& text) {
        double points = 1;
        for (const std::string& size : split_list(text, 'x')) {
            shape_.push_back(parse_count(size, sample_counts));
            points *= static_cast<double>(shape_.back());
        }
        if (shape_.size() > limits::rank || points > sample_counts.highest)
            throw UsageError("the array is too large");
    }

    std::uint32_t channels_of(const JobDefinition& job) const {
        return job.options.input.channels.value_or(benchmark_.second == Benchmark::Second::channel ? 2 : 1);
    }

    SourceInfo input_for(const JobDefinition& job, const Invocation& invocation) const {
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

    void report(const FftProblem& problem, const Rows& rows, const DeviceTiming& timing, double error) const {
        std::uint64_t length = 1;
        for (const Axis& axis : problem.axes) length *= std::max<std::uint64_t>(axis.length, 1);
        const std::string& device = device_->info().name;
        const std::uint64_t count = rows.frames * rows.channels;
        const double rate =
            static_cast<double>(input_bytes(problem, rows) + output_bytes(problem, rows)) / timing.seconds;
        const double copy_rate = timing.copy_bytes_per_second;
        const double bound = reference::accuracy_bound(problem);
        const bool correct = error <= allowance * bound;
        const nlohmann::ordered_json line{{"device", device},       {"n", length},
                                          {"rows", count},          {"seconds", timing.seconds},
                                          {"gb_per_s", rate / 1e9}, {"copy_gb_per_s", copy_rate / 1e9},
                                          {"error", error},         {"correct", correct}};
        OutputFile("-").write(
            json_ ? line.dump() + "\n"
                  : fmt::format(
                        "{}: {} rows of {} in {:.4g} ms, {:.1f} GB/s ({:.0f}% of a copy), error {:.1e}\n",
                        device, count, length, timing.seconds * 1e3, rate / 1e9, 100 * rate / copy_rate,
                        error));
        if (!correct)
            throw Error(
                fmt::format("{}: the error of {:.1e} is above the bound of {:.0e}", device, error, bound));
    }

    const Benchmark benchmark_;
    const std::unique_ptr<JobCommand> command_;
    std::uint64_t points_ = std::uint64_t{1} << 24;
    std::uint64_t taps_ = 1025;
    std::vector<std::uint64_t> shape_;
    std::string type_;
    bool json_ = false;
    bool paced_ = false;
    std::shared_ptr<Device> device_;
};

}  // namespace

CommandEntry bench_command() {
    CommandEntry bench{.text = {"bench",
                                "Time a command's device work on noise, and check the result",
                                {"fftpipe bench fft -n 1024", "fftpipe bench spectrogram --mel 128 --json"}}};
    for (const JobCommandEntry& job : job_commands()) {
        if (job.benchmark.example.empty()) continue;
        const std::string& name = job.text.name;
        bench.subcommands.push_back({{name,
                                      "Time the device work of " + name,
                                      {fmt::format("fftpipe bench {} {}", name, job.benchmark.example)}},
                                     [job] { return std::make_unique<BenchCommand>(job); }});
    }
    return bench;
}

}  // namespace fftpipe
