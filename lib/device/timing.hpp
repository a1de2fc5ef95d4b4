#pragma once

#include "device/device.hpp"

namespace fftpipe {

/// Medians, with the data already on the device.
struct DeviceTiming {
    double seconds = 0;
    /// Bytes read plus bytes written by a plain copy of the same volume, a second.
    double copy_bytes_per_second = 0;
};

/// Runs `transform` on `input` repeatedly, and leaves the result in `output`.
DeviceTiming time_on_device(Device& device, const Transform& transform, const Rows& rows,
                            std::span<const std::byte> input, std::span<std::byte> output);

}  // namespace fftpipe
