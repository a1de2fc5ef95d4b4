#include "batch/shared_device.hpp"

#include <algorithm>

#include "plan/shape.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::size_t most_kept_transforms = 16;
/// The tables of longer rows are too large to keep in case their length comes again.
constexpr std::uint64_t longest_kept_row_bytes = 1 << 20;

OpenedDevice open_for(const std::string& wanted, const SharedDevice::Estimate& estimate, Reporter& reporter) {
    try {
        if (estimate.problem) return open_device(wanted, *estimate.problem, estimate.workload, reporter);
    } catch (const DeviceError&) {
        throw;
    } catch (const Error& error) {
        reporter.detail(error.what());  // it fails that file alone, when a worker gets there
    }
    return {open_device(wanted, estimate.workload)};
}

}  // namespace

void SharedDevice::open(const std::string& wanted, const std::function<Estimate()>& estimate,
                        Reporter& reporter) {
    try {
        const std::future<void> preloading = preload_drivers(wanted);
        opened_.set_value(open_for(wanted, estimate(), reporter).device);
    } catch (...) {
        opened_.set_exception(std::current_exception());
    }
}

std::shared_ptr<const Transform> SharedDevice::transform_for(const FftProblem& problem) {
    if (problem.one_off && input_bytes(problem, {}) > longest_kept_row_bytes) return get().prepare(problem);
    std::list<Entry> evicted;  // destroyed outside the lock
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, problem, &Entry::problem);
    if (found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
    } else {
        const auto build = [this, problem] {
            return std::shared_ptr<const Transform>(get().prepare(problem));
        };
        recent_.push_front({problem, std::async(std::launch::deferred, build)});
        if (recent_.size() > most_kept_transforms)
            evicted.splice(evicted.end(), recent_, std::prev(recent_.end()));
    }
    const auto transform = recent_.front().transform;
    lock.unlock();
    return transform.get();
}

}  // namespace fftpipe::batch
