#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "io/descriptor.hpp"

namespace fftpipe::audio {

/// A program from PATH, started with no shell. It is killed if it is still running at destruction.
class ChildProcess {
public:
    ChildProcess(std::vector<std::string> arguments, const Descriptor& standard_input);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// False if there is no such program.
    bool started() const { return id_ > 0; }
    /// The pipe from its standard output.
    Descriptor take_output() { return std::move(output_); }
    /// Waits for its end, and tells whether it succeeded.
    bool wait();
    /// The start of what it wrote to standard error.
    std::string messages() const;

private:
    pid_t id_ = 0;
    Descriptor output_;
    Descriptor messages_;
};

}  // namespace fftpipe::audio
