#include "pipeline/batch/shared_device.hpp"

#include <algorithm>

#include "plan/shape.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::size_t most_kept_transforms = 16;
/// The tables of longer rows are too large to keep in case their length comes again.
constexpr std::uint64_t longest_kept_row_bytes = 1 << 20;

}  // namespace

void SharedDevice::open(const std::string& wanted, const std::function<Workload()>& estimate,
                        Reporter& reporter) {
    try {
        const DeviceInfo& info = choose_device(wanted, list_devices().size() > 1 ? estimate() : Workload{});
        reporter.detail("device " + std::to_string(info.index) + ": " + info.name);
        opened_.set_value(std::make_unique<Device>(info));
    } catch (...) {
        opened_.set_exception(std::current_exception());
    }
}

std::shared_ptr<const Transform> SharedDevice::transform_for(const FftProblem& problem) {
    if (problem.one_off && input_bytes(problem, {}) > longest_kept_row_bytes)
        return std::make_shared<Transform>(get(), problem);
    std::list<Entry> evicted;  // destroyed outside the lock
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(recent_, problem, &Entry::problem);
    if (found != recent_.end()) {
        recent_.splice(recent_.begin(), recent_, found);
    } else {
        const auto build = [this, problem] { return std::make_shared<const Transform>(get(), problem); };
        recent_.push_front({problem, std::async(std::launch::deferred, build)});
        if (recent_.size() > most_kept_transforms)
            evicted.splice(evicted.end(), recent_, std::prev(recent_.end()));
    }
    const auto transform = recent_.front().transform;
    lock.unlock();
    return transform.get();
}

}  // namespace fftpipe::batch
