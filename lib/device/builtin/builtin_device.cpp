#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "core/arithmetic.hpp"
#include "core/cores.hpp"
#include "core/work_queue.hpp"
#include "device/builtin/builtin.hpp"
#include "device/builtin/instruction_sets.hpp"
#include "device/builtin/programs.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

std::size_t instruction_set_named(std::string_view name) {
    std::string names;
    for (std::size_t index = 0; index < instruction_sets.size(); ++index) {
        if (instruction_sets[index].name == name) return index;
        names.append(index == 0 ? "" : ", ").append(instruction_sets[index].name);
    }
    throw UsageError("FFTPIPE_SIMD must be one of " + names);
}

/// A short row has fewer lanes than the widest vectors, and may take the program of a narrower instruction
/// set.
BuiltinProgram find_program(const Launch& launch, const FftProblem& problem, const DeviceInfo& device) {
    const std::uint64_t key = program_key(launch, problem);
    const std::size_t widest = instruction_set_named(device.driver);
    const CompiledProgram* program = compiled_programs();
    while (program->run != nullptr && (program->key != key || program->instruction_set > widest)) ++program;
    return program->run;
}

FftGpuPlan plan_builtin(const FftProblem& given, const DeviceInfo& device) {
    FftProblem problem = given;
    problem.schedule = Schedule::serial;
    problem.one_off = false;  // that only saves compiles, at the price of a longer transform
    FftGpuPlan plan = plan_fft(problem, device.limits);
    const auto mark_general = [&] {
        for (Launch& launch : plan.launches)
            launch.general = find_program(launch, problem, device) == nullptr;
    };
    mark_general();
    if (std::ranges::any_of(plan.launches,
                            [](const Launch& launch) { return launch.general && launch.tile.size != 0; })) {
        DeviceLimits limits = device.limits;
        limits.general_programs = true;
        plan = plan_fft(problem, limits);
        mark_general();
    }
    plan.problem.schedule = given.schedule;
    plan.problem.one_off = given.one_off;
    return plan;
}

/// A general program tests each flag for each vector. The figures are near the worst that were measured.
double general_slowdown(const Launch& launch) {
    // Beside the few passes of a short row, that weighs more.
    return launch.kernel == Kernel::stacked ? 4 : 2.5;
}

/// The calling thread's "local memory". Only the pages that a kernel touches become real.
void* thread_workspace() {
    struct alignas(4096) Workspace {
        // The planner's count leaves out a few vectors of padding.
        std::byte bytes[instruction_sets[0].limits().local_bytes + 4096];
    };
    thread_local const auto workspace = std::make_unique_for_overwrite<Workspace>();
    return workspace->bytes;
}

class BuiltinTransform final : public Transform {
public:
    BuiltinTransform(Device& device, FftGpuPlan planned) : Transform(std::move(planned)) {
        for (const Launch& launch : plan().launches) {
            Call& call = calls_.emplace_back(Call{find_program(launch, problem(), device.info()),
                                                  program_defines(launch, problem()).arguments,
                                                  factors_for<float>(launch), factors_for<double>(launch)});
            if (call.program == nullptr)
                throw DeviceError("the built-in device lacks a program for this plan");
            std::ranges::transform(tables_for(launch, device), call.tables.begin(), [](const Buffer* table) {
                return table != nullptr ? table->host.data() : nullptr;
            });
        }
    }

    void run(std::size_t index, const RowRange& rows, std::uint32_t first, std::uint32_t end,
             const void* input, void* output) const {
        const Call& call = calls_[index];
        const void* factors = &call.f32_factors;
        if (precision_of(problem()) == Scalar::f64) factors = &call.f64_factors;
        std::apply(
            [&](auto... tables) {
                call.program(first, end, input, output, thread_workspace(), &rows,
                             &plan().launches[index].shape, factors, call.parameters.data(), tables...);
            },
            call.tables);
    }

private:
    struct Call {
        BuiltinProgram program;
        std::vector<std::int32_t> parameters;
        Factors<float> f32_factors;
        Factors<double> f64_factors;
        std::array<const void*, table_slots> tables;
    };
    std::vector<Call> calls_;
};

class BuiltinSlot final : public Slot {
public:
    explicit BuiltinSlot(const DeviceLimits& limits) : Slot(limits) {}

    void copy(const Buffer& from, const Buffer& to) override {
        queue_.push({from.bytes / copy_unit, 64, [&from, &to](std::uint64_t first, std::uint64_t end) {
                         std::memcpy(&to.host[first * copy_unit], &from.host[first * copy_unit],
                                     (end - first) * copy_unit);
                     }});
    }
    void flush() override { queue_.start(); }
    void finish() override { queue_.finish(); }

private:
    /// Some 100 microseconds of work, which is what it takes to start a thread or to wake one.
    static constexpr std::uint64_t values_per_thread = 1 << 16;

    void launch(const Transform& transform, std::size_t index, const Dispatch& work, const Buffer& from,
                const Buffer& to) override {
        const Launch& planned = transform.plan().launches[index];
        const std::uint64_t values =
            work.rows.frames * work.rows.channels * planned.repeat * planned.shape.points;
        const std::uint64_t grain = ceil_div(values_per_thread * work.groups, values);
        queue_.push(
            {work.groups, grain,
             [&built = static_cast<const BuiltinTransform&>(transform), index, rows = work.rows,
              input = from.host.data(), output = to.host.data()](std::uint64_t first, std::uint64_t end) {
                 built.run(index, rows, first, end, input, output);
             }});
    }

    WorkQueue queue_;
};

class BuiltinDevice final : public Device {
public:
    using Device::Device;
    FftGpuPlan plan(const FftProblem& problem) const override { return plan_builtin(problem, info()); }
    std::unique_ptr<Slot> make_slot() override { return std::make_unique<BuiltinSlot>(info().limits); }

private:
    std::unique_ptr<const Transform> build(FftGpuPlan planned) override {
        return std::make_unique<BuiltinTransform>(*this, std::move(planned));
    }
};

}  // namespace

DeviceInfo builtin_device_info() {
    const char* const wanted = std::getenv("FFTPIPE_SIMD");
    std::size_t index =
        wanted != nullptr && *wanted != '\0' ? instruction_set_named(wanted) : instruction_sets.size() - 1;
    while (!instruction_sets[index].available()) --index;

    DeviceLimits limits = instruction_sets[index].limits();
    limits.compute_units = cores_allowed();
#ifdef _SC_LEVEL3_CACHE_SIZE
    limits.cache_bytes = std::max<long>(sysconf(_SC_LEVEL3_CACHE_SIZE), 8 << 20);
#endif
    limits.memory_bytes = limits.buffer_bytes = sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE);
    return {.name = "builtin",
            .platform = "fftpipe",
            .driver = std::string(instruction_sets[index].name),
            .limits = limits};
}

std::shared_ptr<Device> open_builtin_device(const DeviceInfo& info) {
    return std::make_shared<BuiltinDevice>(info);
}

double builtin_slowdown(const FftProblem& problem) try {
    // A driver would take the longer way of its shared programs, or compile for one use.
    if (problem.one_off) return 1;
    double slowdown = 1;
    for (const Launch& launch : plan_builtin(problem, builtin_device_info()).launches) {
        if (launch.general) slowdown = std::max(slowdown, general_slowdown(launch));
    }
    return slowdown;
} catch (const Error&) {
    return 1;
}

}  // namespace fftpipe
