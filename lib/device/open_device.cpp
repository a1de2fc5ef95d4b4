#include "device/open_device.hpp"

#include "device/opencl/opencl.hpp"

namespace fftpipe {

void tune_driver_environment() {
    tune_opencl_environment();
}

std::vector<DeviceInfo> list_devices() {
    return opencl_devices();
}

std::future<void> preload_drivers(const std::string&) {
    return std::async(std::launch::async, [] { opencl_devices(); });
}

OpenedDevice open_device(const std::string& wanted, const FftProblem& first, const Workload& workload,
                         Reporter& reporter) {
    const std::shared_ptr<Device> device = open_device(wanted, workload);
    reporter.detail("device " + std::to_string(device->info().index) + ": " + device->info().name);
    return {device, device->prepare(first)};
}

std::shared_ptr<Device> open_device(const std::string& wanted, const Workload& workload) {
    return open_opencl_device(rank_devices(list_devices(), wanted, workload).front());
}

}  // namespace fftpipe
