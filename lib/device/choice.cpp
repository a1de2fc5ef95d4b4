#include "device/choice.hpp"

#include <algorithm>
#include <cmath>

#include "core/setting.hpp"
#include "plan/factors.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

// Rough rates for whole commands. A GPU pays for its context, its pinned memory and its exit.
constexpr double cpu_core_flops = 2e10;
constexpr double gpu_unit_flops = 1e11;
constexpr double gpu_opening_seconds = 0.3;
constexpr double gpu_transfer_bytes_per_second = 5e10;

double estimated_seconds(const DeviceLimits& limits, const Workload& workload) {
    if (!limits.gpu) return workload.flops / (cpu_core_flops * limits.compute_units);
    return gpu_opening_seconds + workload.bytes / gpu_transfer_bytes_per_second +
           workload.flops / (gpu_unit_flops * limits.compute_units);
}

bool contains_ignoring_case(const std::string& text, const std::string& part) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

bool matches(const DeviceInfo& device, const std::string& wanted) {
    if (wanted == "auto" || wanted.empty()) return true;
    if (wanted == "gpu" || wanted == "cpu") return device.limits.gpu == (wanted == "gpu");
    if (wanted.find_first_not_of("0123456789") == std::string::npos)
        return wanted == std::to_string(device.index);
    return contains_ignoring_case(device.name, wanted) || contains_ignoring_case(device.platform, wanted);
}

}  // namespace

Workload workload_of(const FftProblem& problem, const Rows& rows) {
    double points = static_cast<double>(rows.frames) * rows.channels;
    double flops_per_point = 0;
    for (const Axis& axis : problem.axes) {
        points *= static_cast<double>(axis.length != 0 ? axis.length : axis.input_size);
        if (axis.length != 0)
            flops_per_point += 5 * std::log2(axis.length) * (is_smooth(axis.length) ? 1 : 5);
    }
    const bool f64 = problem.store.scalar == Scalar::f64;
    return {
        points * flops_per_point * (problem.real_axis ? 0.5 : 1) * (f64 ? 2 : 1),
        static_cast<double>(input_bytes(problem, rows)) + static_cast<double>(output_bytes(problem, rows)),
        f64};
}

std::vector<DeviceInfo> rank_devices(std::vector<DeviceInfo> devices, const std::string& wanted,
                                     const Workload& workload) {
    std::erase_if(devices, [&](const DeviceInfo& device) { return !matches(device, wanted); });
    if (devices.empty())
        throw DeviceError("no device matches " + setting("device", wanted) +
                          "; `fftpipe devices` lists them");
    std::ranges::stable_sort(
        devices, {}, [&](const DeviceInfo& device) { return estimated_seconds(device.limits, workload); });
    const std::string fastest = devices.front().name;
    std::erase_if(devices,
                  [&](const DeviceInfo& device) { return workload.needs_f64 && !device.limits.f64; });
    if (devices.empty())
        throw DeviceError(fastest + " has no f64 arithmetic; use " + setting("precision", "f32") +
                          ", or another " + setting("device"));
    return devices;
}

}  // namespace fftpipe
