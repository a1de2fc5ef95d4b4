#include "device/opencl/launch_gate.hpp"

namespace fftpipe {

void LaunchGate::enqueue(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items,
                         std::size_t group) {
    if (!is_pocl_) {
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group);
        return;
    }
    const std::lock_guard lock(mutex_);
    History& history = programs_[kernel.getInfo<CL_KERNEL_PROGRAM>()()];
    const auto has_ended = [](const cl::Event& event) {
        return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
    };
    std::erase_if(history.lone, has_ended);
    std::erase_if(history.overlapping, has_ended);

    const bool alone = items > history.widest;
    std::vector<cl::Event> earlier = history.lone;
    if (alone) earlier.insert(earlier.end(), history.overlapping.begin(), history.overlapping.end());
    cl::Event event;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, group, &earlier, &event);
    if (alone) {
        history = {items, {event}, {}};
    } else {
        history.overlapping.push_back(event);
    }
}

}  // namespace fftpipe
