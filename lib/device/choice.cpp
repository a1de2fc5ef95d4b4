#include "device/choice.hpp"

#include <algorithm>
#include <cmath>

#include "core/setting.hpp"
#include "device/builtin/builtin.hpp"
#include "plan/factors.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

using Kind = DeviceInfo::Kind;

// Rough figures for whole commands, with all programs cached: a choice that looked into the cache would make
// a command's bytes depend on what ran before it.
constexpr double core_flops_per_vector_byte = 7e8;
constexpr double cpu_driver_seconds = 0.04;
constexpr double gpu_unit_flops = 1e11;
constexpr double gpu_driver_seconds = 0.25;
/// For its context, its pinned memory and its exit.
constexpr double gpu_opening_seconds = 0.15;
constexpr double gpu_transfer_bytes_per_second = 5e10;

double seconds_on_cpu(Kind kind, const DeviceLimits& cpu, const Workload& workload) {
    if (kind == Kind::builtin && workload.wants_groups) return HUGE_VAL;
    const double compiled =
        workload.flops / (core_flops_per_vector_byte * cpu.vector_bytes * cpu.compute_units);
    return kind == Kind::builtin ? compiled * workload.builtin_slowdown : cpu_driver_seconds + compiled;
}

double gpu_overhead_seconds(const Workload& workload) {
    return gpu_opening_seconds + workload.bytes / gpu_transfer_bytes_per_second;
}

bool contains_ignoring_case(const std::string& text, const std::string& part) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

bool is_auto(const std::string& wanted) {
    return wanted == "auto" || wanted.empty();
}

bool names_one_device(const std::string& wanted) {
    return !is_auto(wanted) && wanted != "gpu" && wanted != "cpu";
}

bool matches(const DeviceInfo& device, const std::string& wanted) {
    if (!names_one_device(wanted))
        return device.kind != Kind::emulated && (is_auto(wanted) || device.limits.gpu == (wanted == "gpu"));
    if (wanted.find_first_not_of("0123456789") == std::string::npos)
        return wanted == std::to_string(device.index);
    if (device.kind == Kind::builtin) return wanted == "builtin";
    return contains_ignoring_case(device.name, wanted) || contains_ignoring_case(device.platform, wanted);
}

}  // namespace

Workload workload_of(const FftProblem& problem, const Rows& rows) {
    return workload_of(problem, rows, builtin_slowdown(problem));
}

Workload workload_of(const FftProblem& problem, const Rows& rows, double slowdown) {
    double points = static_cast<double>(rows.frames) * rows.channels;
    double flops_per_point = 0;
    for (const Axis& axis : problem.axes) {
        points *= static_cast<double>(axis.length != 0 ? axis.length : axis.input_size);
        if (axis.length != 0)
            flops_per_point += 5 * std::log2(axis.length) * (is_smooth(axis.length) ? 1 : 5);
    }
    const bool f64 = problem.store.scalar == Scalar::f64;
    return {.flops = points * flops_per_point * (problem.real_axis ? 0.5 : 1) * (f64 ? 2 : 1),
            .bytes = static_cast<double>(input_bytes(problem, rows)) +
                     static_cast<double>(output_bytes(problem, rows)),
            .needs_f64 = f64,
            .builtin_slowdown = slowdown,
            .wants_groups = problem.schedule == Schedule::group};
}

Workload endless_work_on(const FftProblem& problem) {
    Workload workload = workload_of(problem, {});
    workload.flops = endless_work.flops;
    workload.bytes = endless_work.bytes;
    return workload;
}

std::vector<DeviceInfo> rank_devices(std::vector<DeviceInfo> devices, const std::string& wanted,
                                     const Workload& workload) {
    // A driver counts the machine's cores, and only the built-in device those that we may use.
    const auto builtin = std::ranges::find(devices, Kind::builtin, &DeviceInfo::kind);
    const auto cpu = builtin != devices.end() ? std::optional(builtin->limits) : std::nullopt;
    const auto seconds = [&](const DeviceInfo& device) {
        const std::uint32_t units = device.limits.compute_units;
        return device.limits.gpu ? gpu_overhead_seconds(workload) + workload.flops / (gpu_unit_flops * units)
                                 : seconds_on_cpu(device.kind, cpu.value_or(device.limits), workload);
    };
    std::erase_if(devices, [&](const DeviceInfo& device) { return !matches(device, wanted); });
    if (devices.empty()) {
        throw DeviceError("no device matches " + setting("device", wanted) +
                          "; `fftpipe devices` lists them" +
                          (wanted == "gpu" ? ", and a GPU needs its vendor's OpenCL driver" : ""));
    }
    std::ranges::stable_sort(devices, {}, seconds);
    const std::string fastest = devices.front().name;
    std::erase_if(devices,
                  [&](const DeviceInfo& device) { return workload.needs_f64 && !device.limits.f64; });
    if (devices.empty())
        throw DeviceError(fastest + " has no f64 arithmetic; use " + setting("precision", "f32") +
                          ", or another " + setting("device"));
    if (names_one_device(wanted)) devices.resize(1);
    return devices;
}

bool needs_drivers(const DeviceInfo& builtin, const std::string& wanted, const Workload& workload) {
    if (!is_auto(wanted) && wanted != "cpu") return wanted != "builtin";
    const double seconds = seconds_on_cpu(Kind::builtin, builtin.limits, workload);
    return seconds > seconds_on_cpu(Kind::opencl, builtin.limits, workload) ||
           (is_auto(wanted) && seconds > gpu_driver_seconds + gpu_overhead_seconds(workload));
}

}  // namespace fftpipe
