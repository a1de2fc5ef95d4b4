#include "fftpipe/context.hpp"

#include "device/open_device.hpp"
#include "device/opencl/opencl.hpp"

namespace fftpipe {
namespace {

/// A context keeps its device, so `auto` finds out with a small transform whether a driver works at all.
std::shared_ptr<Device> open_for_context(const std::string& wanted) {
    if (wanted != "auto") return open_device(wanted, endless_work);
    Reporter silent;
    return open_device(wanted, {.axes = {{64, 64}}}, endless_work, silent).device;
}

}  // namespace

Context::Context(const std::string& device) : device_(open_for_context(device)) {}

Context::Context(_cl_command_queue* queue) : queue_(retain_queue(queue)), device_(device_of_queue(queue)) {}

const std::string& Context::device_name() const {
    return device_->info().name;
}

}  // namespace fftpipe
