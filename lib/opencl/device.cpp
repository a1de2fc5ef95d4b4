#include "fftpipe/error.hpp"
#include "opencl/device_state.hpp"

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

struct Inventory {
    std::vector<cl_device_id> handles;
    std::vector<DeviceInfo> devices;
};

Inventory take_inventory() {
    Inventory found;
    cl_uint count = 0;
    std::vector<cl::Platform> platforms;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        // A driver that is installed without its hardware must not hide the other platforms.
        if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            found.devices.push_back(describe_device(device, found.devices.size()));
            found.handles.push_back(device());
        }
    }
    if (found.devices.empty()) {
        throw Error(
            "no OpenCL device was found; install a runtime, such as PoCL for the CPU "
            "(apt install pocl-opencl-icd) or your GPU's OpenCL driver");
    }
    return found;
}

const Inventory& inventory() {
    static const Inventory found = translating_errors(take_inventory);
    return found;
}

}  // namespace

const std::vector<DeviceInfo>& list_devices() {
    return inventory().devices;
}

Device::Device(const DeviceInfo& info) {
    translating_errors([&] {
        const cl::Device device(inventory().handles.at(info.index), true);
        state_ = std::make_unique<State>(info, device, cl::Context(device));
    });
}

Device::Device(cl_command_queue queue) {
    translating_errors([&] {
        const cl::CommandQueue borrowed(queue, true);
        const cl::Device device = borrowed.getInfo<CL_QUEUE_DEVICE>();
        state_ =
            std::make_unique<State>(describe_device(device, 0), device, borrowed.getInfo<CL_QUEUE_CONTEXT>());
    });
}

Device::~Device() = default;

const DeviceInfo& Device::info() const {
    return state_->info;
}

}  // namespace fftpipe
