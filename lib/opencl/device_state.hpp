#pragma once

#include "opencl/api.hpp"
#include "opencl/device.hpp"
#include "opencl/launch_gate.hpp"
#include "opencl/programs.hpp"

namespace fftpipe {

struct Device::State {
    State(DeviceInfo described, const cl::Device& handle, const cl::Context& shared_context)
        : info(std::move(described)), device(handle), context(shared_context), programs(context, device) {}

    DeviceInfo info;
    cl::Device device;
    cl::Context context;
    Programs programs;
    LaunchGate gate{info.platform == "Portable Computing Language"};

    cl::CommandQueue new_queue(cl_command_queue_properties properties = 0) const {
        return {context, device, properties};
    }
};

}  // namespace fftpipe
