#include "plan/plan.hpp"

#include "commands/command.hpp"
#include "commands/common/job_settings.hpp"
#include "device/open_device.hpp"
#include "io/bytes/output_file.hpp"
#include "plan/program_text.hpp"

namespace fftpipe {
namespace {

class PlanCommand final : public Command {
    void declare(OptionList& options) override {
        options.count("-n", "N", "The transform's length", length_, sample_counts).required = true;
        options.flag("--json", "Print JSON", json_);
        options.flag("--source", "Print the OpenCL C of each launch, with the plan as a comment", source_);
        describe_engine(options, engine_);
    }

    int run(const Invocation& invocation, Console&) override {
        const JobOptions engine = resolve(engine_);
        const Scalar precision = engine.precision.value_or(Scalar::f32);
        const FftProblem problem{.axes = {{length_, length_}},
                                 .load = {.scalar = precision},
                                 .store = {.scalar = precision},
                                 .schedule = engine.schedule,
                                 .classic = engine.classic};
        // The plan of interest is the one for a job large enough to deserve the fastest device.
        const Rows rows{.frames = (std::uint64_t{1} << 32) / length_ + 1};
        device_ = open_device(invocation.device, workload_of(problem, rows));
        const FftGpuPlan plan = device_->plan(problem);
        std::string text = json_ ? to_json(plan) : device_->info().name + "\n" + describe(plan);
        if (!text.ends_with('\n')) text += '\n';
        if (source_) {
            text = "/*\n" + text + "*/\n";
            for (std::size_t i = 0; i < plan.launches.size(); ++i)
                text +=
                    "\n// Launch " + std::to_string(i + 1) + "\n" + program_source(plan.launches[i], problem);
        }
        OutputFile("-").write(text);
        return 0;
    }

    std::uint64_t length_ = 0;
    bool json_ = false;
    bool source_ = false;
    JobSettings engine_;
    std::shared_ptr<Device> device_;
};

}  // namespace

CommandEntry plan_command() {
    return {{"plan",
             "Print the launches of a complex transform",
             {"fftpipe plan -n 44100", "fftpipe plan -n 32768 --outer-radix 4 --json",
              "fftpipe plan -n 400 --source"}},
            [] { return std::make_unique<PlanCommand>(); }};
}

}  // namespace fftpipe
