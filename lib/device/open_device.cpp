#include "device/open_device.hpp"

#include "core/arithmetic.hpp"
#include "device/builtin/builtin.hpp"
#include "device/opencl/opencl.hpp"

namespace fftpipe {

DeviceInfo listed_builtin(std::size_t index) {
    DeviceInfo info = builtin_device_info();
    info.index = index;
    info.kind = DeviceInfo::Kind::builtin;
    return info;
}

std::vector<DeviceInfo> candidates_for(const DeviceInfo& builtin, const std::string& wanted,
                                       const Workload& workload) {
    if (!needs_drivers(builtin, wanted, workload) || drivers_lost_in_fork()) return {builtin};
    return rank_devices(list_devices(), wanted, workload);
}

std::shared_ptr<Device> open_listed(const DeviceInfo& info) {
    return info.kind == DeviceInfo::Kind::builtin ? open_builtin_device(info) : open_opencl_device(info);
}

void tune_driver_environment() {
    tune_opencl_environment();
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices = opencl_devices();
    devices.push_back(listed_builtin(devices.size()));
    return devices;
}

std::optional<std::uint64_t> repeats_to_repay_cpu_driver(const std::string& wanted,
                                                         const Workload& workload) {
    constexpr std::uint64_t most_repeats = std::uint64_t{1} << 40;
    const DeviceInfo builtin = listed_builtin();
    if (wanted == "builtin" || needs_drivers(builtin, wanted, {})) return std::nullopt;
    Workload repeated = workload;
    for (std::uint64_t repeats = 1; repeats < most_repeats; repeats += ceil_div(repeats, 4)) {
        repeated.flops = workload.flops * static_cast<double>(repeats);
        if (needs_drivers(builtin, "cpu", repeated)) return repeats;
    }
    return std::nullopt;
}

std::future<void> preload_drivers(const std::string& wanted) {
    if (!needs_drivers({.limits = {.gpu = false}}, wanted, {})) return {};
    return std::async(std::launch::async, [] { opencl_devices(); });
}

OpenedDevice open_device(const std::string& wanted, const FftProblem& first, const Workload& workload,
                         Reporter& reporter) {
    return first_working_device(candidates_for(listed_builtin(), wanted, workload), open_listed, first,
                                reporter);
}

std::shared_ptr<Device> open_device(const std::string& wanted, const Workload& workload) {
    return open_listed(candidates_for(listed_builtin(), wanted, workload).front());
}

}  // namespace fftpipe
