#pragma once

#include <map>
#include <mutex>
#include <string>

#include "opencl/api.hpp"
#include "plan/launch.hpp"

namespace fftpipe {

/// The programs of one context: from memory, else from the binary cache, else from the compiler.
class Programs {
public:
    Programs(cl::Context context, cl::Device device);

    cl::Program get(const Launch& launch, const FftProblem& problem);
    cl::Program get(const std::string& source);

private:
    cl::Program build(const std::string& source) const;
    cl::Program load(const std::vector<unsigned char>& binary) const;

    cl::Context context_;
    cl::Device device_;
    std::mutex mutex_;
    std::map<std::string, cl::Program> built_;
};

}  // namespace fftpipe
