#pragma once

#include <cstddef>
#include <string>

namespace fftpipe {

/// How many threads can run at once. Schedulers limit that by affinity, and containers by a cgroup's quota.
/// `root` is the folder that has proc/ and sys/.
std::size_t cores_allowed(const std::string& root = "/");

}  // namespace fftpipe
