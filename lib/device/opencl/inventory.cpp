#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdlib>
#include <string_view>

#include "device/opencl/folders.hpp"
#include "device/opencl/opencl.hpp"
#include "device/opencl/opencl_device.hpp"

namespace fftpipe {
namespace {

// Hopper reports 48 KB of local memory, yet a statically sized array may use all that a multiprocessor has.
// That is outside the specification, so it is limited to the one architecture where it was verified.
constexpr std::uint64_t hopper_local_bytes = 220 << 10;
constexpr std::uint64_t hopper_cache_bytes = 50 << 20;

bool is_hopper(const cl::Device& device) {
    return device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos &&
           device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() == 9;
}

DeviceLimits limits_of(const cl::Device& device) {
    DeviceLimits limits;
    limits.gpu = device.getInfo<CL_DEVICE_TYPE>() != CL_DEVICE_TYPE_CPU &&
                 device.getInfo<CL_DEVICE_TYPE>() != (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT);
    limits.f64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
    limits.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    if (!limits.gpu)
        limits.vector_bytes = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() * sizeof(float);
    limits.group_size = std::min<std::size_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 1024);
    limits.local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    limits.cache_bytes =
        std::max<std::uint64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(), limits.cache_bytes);
    limits.buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    limits.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    return limits;
}

DeviceInfo describe_device(const cl::Device& device, std::size_t index) {
    DeviceInfo info{index, device.getInfo<CL_DEVICE_NAME>(),
                    cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                    device.getInfo<CL_DRIVER_VERSION>(), limits_of(device)};
    if (info.name.starts_with("llvmpipe")) info.kind = DeviceInfo::Kind::emulated;
    if (is_hopper(device) && std::getenv("FFTPIPE_STRICT_LIMITS") == nullptr) {
        info.stated_limits = info.limits;
        info.limits.local_bytes = hopper_local_bytes;
        info.limits.cache_bytes = hopper_cache_bytes;
    }
    return info;
}

// PoCL loads code from its own cache without a check, and never cleans it. Our cache has all that it needs,
// so it gets a folder that lasts for one process. The variable is put into the environment before threads
// start, and its value filled in only if drivers are loaded. While the value is no folder, PoCL lists no
// device.
constexpr std::string_view pocl_variable = "POCL_CACHE_DIR=";
char pocl_setting[PATH_MAX] = "POCL_CACHE_DIR=/dev/null/none";

void give_pocl_a_folder() {
    char* const value = pocl_setting + pocl_variable.size();
    if (std::getenv("POCL_CACHE_DIR") != value || process_folder().empty()) return;
    const std::string& folder = process_folder().native();
    value[folder.copy(value, sizeof pocl_setting - pocl_variable.size() - 1)] = '\0';
}

struct Inventory {
    std::vector<cl_device_id> handles;
    std::vector<DeviceInfo> devices;
};

/// False for a driver without its hardware, or too old to answer. That must not hide the other platforms.
bool add_platform(const cl::Platform& platform, Inventory& found) {
    try {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            found.devices.push_back(describe_device(device, found.devices.size()));
            found.handles.push_back(device());
        }
        return true;
    } catch (const cl::Error&) {
        return false;
    }
}

Inventory take_inventory() {
    if (!has_opencl_library()) return {};
    give_pocl_a_folder();
    cl_uint count = 0;
    std::vector<cl::Platform> platforms;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
    Inventory found;
    for (const cl::Platform& platform : platforms) add_platform(platform, found);
    return found;
}

std::atomic<pid_t> process_of_drivers = 0;

const Inventory& inventory() {
    process_of_drivers = ::getpid();
    static const Inventory found = translating_errors(take_inventory);
    return found;
}

}  // namespace

void tune_opencl_environment() {
    if (std::getenv("POCL_CACHE_DIR") == nullptr) ::putenv(pocl_setting);
    // Our kernels fix their work-group size, so compiling each again for its first launch gains nothing.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

std::vector<DeviceInfo> opencl_devices() {
    return drivers_lost_in_fork() ? std::vector<DeviceInfo>() : inventory().devices;
}

bool drivers_lost_in_fork() {
    return process_of_drivers != 0 && process_of_drivers != ::getpid();
}

std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info) {
    return translating_errors([&] {
        const cl::Device device(inventory().handles.at(info.index), true);
        return std::make_unique<OpenclDevice>(info, device, cl::Context(device));
    });
}

std::unique_ptr<Device> device_of_queue(cl_command_queue queue) {
    return translating_errors([&] {
        const cl::CommandQueue borrowed(queue, true);
        const cl::Device device = borrowed.getInfo<CL_QUEUE_DEVICE>();
        return std::make_unique<OpenclDevice>(describe_device(device, 0), device,
                                              borrowed.getInfo<CL_QUEUE_CONTEXT>());
    });
}

}  // namespace fftpipe
