#include "device/device_cache.hpp"

#include <algorithm>

#include "core/setting.hpp"
#include "device/opencl/opencl.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t most_kept_plans = 32;
constexpr std::uint64_t most_kept_bytes = 128 << 20;

/// The built-in device's own index depends on whether the drivers were listed.
std::size_t stable_index(const DeviceInfo& info) {
    return info.kind == DeviceInfo::Kind::builtin ? SIZE_MAX : info.index;
}

/// What grows with a transform's length: its tables, and the problem's window (twice) and taps.
std::uint64_t bytes_to_keep(const Transform& transform) {
    const FftProblem& problem = transform.problem();
    const std::uint64_t taps = problem.filter ? problem.filter->taps->size() : 0;
    return transform.table_bytes() + (2 * problem.window.size() + taps) * sizeof(double);
}

}  // namespace

OpenedDevice DeviceCache::open(const std::string& wanted, const FftProblem& problem, const Workload& workload,
                               Reporter& reporter) {
    const std::vector<DeviceInfo> candidates = candidates_for(builtin_, wanted, workload);
    const std::size_t choice = stable_index(candidates.front());
    if (const auto found = find(problem, [&](const Kept& kept) { return kept.choice == choice; }))
        return *found;
    if (drivers_lost_in_fork() && needs_drivers(builtin_, wanted, {})) {
        reporter.warning(
            message("OpenCL does not survive a fork, so the built-in device stands in for `device` {}. "
                    "To use that, spawn this process instead",
                    wanted));
    }
    OpenedDevice opened = first_working_device(
        candidates, [this](const DeviceInfo& info) { return device_for(info); }, problem, reporter);
    if (const std::uint64_t bytes = bytes_to_keep(*opened.transform); bytes <= most_kept_bytes)
        keep({problem, workload.builtin_slowdown, choice, opened, bytes});
    return opened;
}

std::optional<OpenedDevice> DeviceCache::find(const std::string& wanted, const FftProblem& problem,
                                              const Rows& rows) {
    return find(problem, [&](const Kept& kept) {
        const Workload workload = workload_of(problem, rows, kept.builtin_slowdown);
        return kept.choice == stable_index(builtin_) && !needs_drivers(builtin_, wanted, workload);
    });
}

std::optional<OpenedDevice> DeviceCache::find(const FftProblem& problem,
                                              const std::function<bool(const Kept&)>& fits) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        recent_, [&](const Kept& kept) { return kept.problem == problem && fits(kept); });
    if (found == recent_.end()) return std::nullopt;
    recent_.splice(recent_.begin(), recent_, found);
    return found->opened;
}

void DeviceCache::keep(Kept fresh) {
    const std::lock_guard lock(mutex_);
    recent_.push_front(std::move(fresh));
    std::uint64_t bytes = 0;
    for (const Kept& kept : recent_) bytes += kept.bytes;
    for (; recent_.size() > most_kept_plans || bytes > most_kept_bytes; recent_.pop_back())
        bytes -= recent_.back().bytes;
}

std::shared_ptr<Device> DeviceCache::device_for(const DeviceInfo& info) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Device>& device = devices_[stable_index(info)];
    if (!device) device = open_listed(info);
    return device;
}

}  // namespace fftpipe
