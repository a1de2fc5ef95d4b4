#include "core/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <thread>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// In whole cores, from the files of cgroup version 1 or 2.
std::size_t quota_of(const std::string& folder, bool version_1) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (version_1) {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    } else {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
    }
    return quota > 0 && period > 0 ? ceil_div(quota, period) : SIZE_MAX;
}

}  // namespace

std::size_t cores_allowed(const std::string& root) {
    cpu_set_t set;
    std::size_t cores =
        sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : std::thread::hardware_concurrency();
    // Each line is "number:controllers:path", with no controllers in version 2.
    std::ifstream groups(root + "proc/self/cgroup");
    for (std::string controllers, path;
         std::getline(groups.ignore(16, ':'), controllers, ':') && std::getline(groups, path);) {
        const bool version_1 = !controllers.empty();
        if (version_1 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        const std::string mount = root + (version_1 ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup");
        // The quotas of the groups above count too.
        for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
            path.resize(end);
            cores = std::min(cores, quota_of(mount + path, version_1));
        }
    }
    return std::max<std::size_t>(cores, 1);
}

}  // namespace fftpipe
