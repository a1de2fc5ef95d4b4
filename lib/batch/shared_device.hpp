#pragma once

#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "device/open_device.hpp"

namespace fftpipe::batch {

/// The device of all workers, and the transforms that files used lately.
class SharedDevice {
public:
    struct Estimate {
        /// Of the first readable file.
        std::optional<FftProblem> problem;
        Workload workload;
    };

    /// Call it once, on any thread.
    void open(const std::string& wanted, const std::function<Estimate()>& estimate, Reporter& reporter);

    /// Waits until it is open, and throws if that failed.
    Device& get() const { return *device_.get(); }
    /// Workers that need the same new transform wait for the one that builds it, and the others go on.
    std::shared_ptr<const Transform> transform_for(const FftProblem& problem);

private:
    struct Entry {
        FftProblem problem;
        std::shared_future<std::shared_ptr<const Transform>> transform;
    };

    std::promise<std::shared_ptr<Device>> opened_;
    std::shared_future<std::shared_ptr<Device>> device_ = opened_.get_future();
    std::mutex mutex_;
    std::list<Entry> recent_;  ///< the latest first
};

}  // namespace fftpipe::batch
