#include "fftpipe/context.hpp"

#include "device/open_device.hpp"
#include "device/opencl/opencl.hpp"

namespace fftpipe {

Context::Context(const std::string& device) : device_(open_device(device, endless_work)) {}

Context::Context(_cl_command_queue* queue) : queue_(retain_queue(queue)), device_(device_of_queue(queue)) {}

const std::string& Context::device_name() const {
    return device_->info().name;
}

}  // namespace fftpipe
