#pragma once

#include <functional>
#include <span>

#include "device/device.hpp"

namespace fftpipe {

struct OpenedDevice {
    std::shared_ptr<Device> device;
    std::shared_ptr<const Transform> transform;
};

using DeviceOpener = std::function<std::shared_ptr<Device>(const DeviceInfo&)>;

/// The first of the `candidates` that opens and prepares `problem`, with a note for each that failed before
/// it. If none does, throws the error of the first.
OpenedDevice first_working_device(std::span<const DeviceInfo> candidates, const DeviceOpener& open,
                                  const FftProblem& problem, Reporter& reporter);

}  // namespace fftpipe
