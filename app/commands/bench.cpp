// Times the device work of a transform command on noise, and checks the result.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/bench_input.hpp"
#include "commands/command.hpp"
#include "device/open_device.hpp"
#include "device/timing.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"
#include "plan/shape.hpp"
#include "reference/trial.hpp"

namespace fftpipe {
namespace {

/// The check samples long rows, so its estimate scatters around the true error.
constexpr double allowance = 2;

bool affects_device_work(const Option& option) {
    constexpr std::string_view kept[] = {"--rate", "--channels", "--input-layout", "--layout", "--to"};
    return (option.group != "Input" && option.group != "Output" && option.group != "Second signal") ||
           std::ranges::count(kept, option.names) > 0;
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
    explicit BenchCommand(const JobCommandEntry& entry) : input_(entry.benchmark), command_(entry.make()) {}

    void declare(OptionList& options) override {
        options.group("Benchmark");
        input_.declare(options);
        options.flag("--json", "Print a line of JSON", json_);
        options.flag("--paced", "Print 'ready' and 'timed' around the timing, and wait for a line after each",
                     paced_);
        OptionList all;
        command_->declare(all);
        for (const Option& option : all.options()) {
            if (affects_device_work(option)) options.add(option.names, {}, {}, {}) = option;
            if (option.names == "--with" && input_.has_taps()) option.set("noise");
        }
        options.hide_group("Pictures");
        options.hide_group("Terminal");
    }

    int run(const Invocation& invocation, Console& console) override {
        if (command_->shared.to.empty()) command_->shared.to = "npy";
        const Job job = command_->job();
        const Task task = input_.start(job.definition(), invocation);
        const FftProblem& problem = task.problem;
        const Rows rows = input_.rows(job.definition(), task);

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

    BenchInput input_;
    const std::unique_ptr<JobCommand> command_;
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
        const std::string& name = job.text.name;
        bench.subcommands.push_back({{name,
                                      "Time the device work of " + name,
                                      {fmt::format("fftpipe bench {} {}", name, job.benchmark.example)}},
                                     [job] { return std::make_unique<BenchCommand>(job); }});
    }
    return bench;
}

}  // namespace fftpipe
