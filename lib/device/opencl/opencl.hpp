// All that this folder offers to others. It needs no OpenCL header.
#pragma once

#include <vector>

#include "device/device.hpp"

struct _cl_command_queue;
struct _cl_mem;

namespace fftpipe {

void tune_opencl_environment();

/// The devices of all platforms. The first call loads their drivers.
std::vector<DeviceInfo> opencl_devices();
/// Whether they were loaded before a `fork` made this process. Their threads are then gone, so no device is
/// listed.
bool drivers_lost_in_fork();
std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info);

// For objects that a caller of the library owns. Each result keeps its object alive.

/// Throws `UsageError` unless `queue` runs its commands in order.
std::shared_ptr<_cl_command_queue> retain_queue(_cl_command_queue* queue);
std::unique_ptr<Device> device_of_queue(_cl_command_queue* queue);
/// `device` is that of the queue.
std::unique_ptr<Slot> slot_on_queue(Device& device, _cl_command_queue* queue);
std::unique_ptr<Buffer> borrow_buffer(_cl_mem* memory);

}  // namespace fftpipe
