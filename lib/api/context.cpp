#include "fftpipe/context.hpp"

#include "opencl/borrowed.hpp"
#include "opencl/device.hpp"

namespace fftpipe {

Context::Context(const std::string& device)
    : device_(std::make_shared<Device>(choose_device(device, endless_work))) {}

Context::Context(_cl_command_queue* queue)
    : queue_(retain_queue(queue)), device_(std::make_shared<Device>(queue)) {}

const std::string& Context::device_name() const {
    return device_->info().name;
}

}  // namespace fftpipe
