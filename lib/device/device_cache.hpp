#pragma once

#include <list>
#include <map>
#include <mutex>

#include "device/open_device.hpp"

namespace fftpipe {

/// Keeps devices open, and the latest transforms prepared, for a process that runs many jobs. A job gets the
/// device that `open_device` would give it. Threads may share this, but a child after `fork` needs its own.
class DeviceCache {
public:
    /// As `open_device`.
    OpenedDevice open(const std::string& wanted, const FftProblem& problem, const Workload& workload,
                      Reporter& reporter);
    /// What `open` would give for these rows, if that is kept and needs no driver. It plans nothing, and so
    /// is quick.
    std::optional<OpenedDevice> find(const std::string& wanted, const FftProblem& problem, const Rows& rows);

private:
    struct Kept {
        FftProblem problem;
        double builtin_slowdown;
        /// The index of the device that was tried first.
        std::size_t choice;
        OpenedDevice opened;
        std::uint64_t bytes;
    };

    std::optional<OpenedDevice> find(const FftProblem& problem, const std::function<bool(const Kept&)>& fits);
    void keep(Kept fresh);
    std::shared_ptr<Device> device_for(const DeviceInfo& info);

    const DeviceInfo builtin_ = listed_builtin();
    std::mutex mutex_;
    std::map<std::size_t, std::shared_ptr<Device>> devices_;
    std::list<Kept> recent_;  ///< the latest first
};

}  // namespace fftpipe
