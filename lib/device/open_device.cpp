#include "device/open_device.hpp"

#include "device/builtin/builtin.hpp"
#include "device/opencl/opencl.hpp"

namespace fftpipe {
namespace {

DeviceInfo builtin_at(std::size_t index) {
    DeviceInfo info = builtin_device_info();
    info.index = index;
    info.kind = DeviceInfo::Kind::builtin;
    return info;
}

std::vector<DeviceInfo> candidates_for(const std::string& wanted, const Workload& workload) {
    const DeviceInfo builtin = builtin_at(0);
    if (!needs_drivers(builtin, wanted, workload)) return {builtin};
    return rank_devices(list_devices(), wanted, workload);
}

std::shared_ptr<Device> open_listed(const DeviceInfo& info) {
    return info.kind == DeviceInfo::Kind::builtin ? open_builtin_device(info) : open_opencl_device(info);
}

}  // namespace

void tune_driver_environment() {
    tune_opencl_environment();
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> devices = opencl_devices();
    devices.push_back(builtin_at(devices.size()));
    return devices;
}

bool repays_cpu_driver(const std::string& wanted, const Workload& workload) {
    const DeviceInfo builtin = builtin_at(0);
    return wanted != "builtin" && !needs_drivers(builtin, wanted, {}) &&
           needs_drivers(builtin, "cpu", workload);
}

std::future<void> preload_drivers(const std::string& wanted) {
    if (!needs_drivers({.limits = {.gpu = false}}, wanted, {})) return {};
    return std::async(std::launch::async, [] { opencl_devices(); });
}

OpenedDevice open_device(const std::string& wanted, const FftProblem& first, const Workload& workload,
                         Reporter& reporter) {
    return first_working_device(candidates_for(wanted, workload), open_listed, first, reporter);
}

std::shared_ptr<Device> open_device(const std::string& wanted, const Workload& workload) {
    return open_listed(candidates_for(wanted, workload).front());
}

}  // namespace fftpipe
