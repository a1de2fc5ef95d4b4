#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "device/opencl/api.hpp"

namespace fftpipe {

struct Program {
    cl::Program handle;
    /// Its place in the cache.
    std::string identity;
    /// It comes from the compiler, and has passed no check yet.
    std::atomic<bool> is_new = false;

    /// Puts a new program into the cache, which holds only those that gave right answers.
    void keep();
};

/// The programs of one context: from memory, else from the cache on disk, else from the compiler.
class Programs {
public:
    Programs(cl::Context context, cl::Device device)
        : context_(std::move(context)), device_(std::move(device)) {}

    Program& get(const std::string& source);

private:
    cl::Program load(const std::vector<unsigned char>& binary) const;
    cl::Program compile(const std::string& source) const;

    const cl::Context context_;
    const cl::Device device_;
    std::mutex mutex_;
    std::map<std::string, Program> built_;
};

}  // namespace fftpipe
