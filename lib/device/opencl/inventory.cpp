#include <cstdlib>

#include "device/opencl/cache.hpp"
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
    if (is_hopper(device) && std::getenv("FFTPIPE_STRICT_LIMITS") == nullptr) {
        limits.local_bytes = hopper_local_bytes;
        limits.cache_bytes = hopper_cache_bytes;
    }
    return limits;
}

DeviceInfo describe_device(const cl::Device& device, std::size_t index) {
    return {index, device.getInfo<CL_DEVICE_NAME>(),
            cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
            device.getInfo<CL_DRIVER_VERSION>(), limits_of(device)};
}

std::vector<cl_device_id> find_handles() {
    std::vector<cl_device_id> found;
    cl_uint count = 0;
    std::vector<cl::Platform> platforms;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        // A driver that is installed without its hardware must not hide the other platforms.
        if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) found.push_back(device());
    }
    if (found.empty()) {
        throw DeviceError(
            "no OpenCL device was found; install a runtime, such as PoCL for the CPU "
            "(apt install pocl-opencl-icd) or your GPU's OpenCL driver");
    }
    return found;
}

const std::vector<cl_device_id>& handles() {
    static const std::vector<cl_device_id> found = translating_errors(find_handles);
    return found;
}

}  // namespace

void tune_opencl_environment() {
    // PoCL lists no devices when it cannot write to its own cache.
    if (!cache_folder().empty()) ::setenv("POCL_CACHE_DIR", (cache_folder() / "pocl").c_str(), 0);
    // Our kernels fix their work-group size, so compiling each again for its first launch gains nothing.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

std::vector<DeviceInfo> opencl_devices() {
    std::vector<DeviceInfo> devices;
    for (cl_device_id handle : handles())
        translating_errors(
            [&] { devices.push_back(describe_device(cl::Device(handle, true), devices.size())); });
    return devices;
}

std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info) {
    return translating_errors([&] {
        const cl::Device device(handles().at(info.index), true);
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
