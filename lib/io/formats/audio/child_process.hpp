#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "io/bytes/descriptor.hpp"

namespace fftpipe::audio {

/// A program from PATH, started with no shell. It is killed if it is still running at destruction.
class ChildProcess {
public:
    ChildProcess(std::vector<std::string> arguments, const Descriptor& standard_input);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// False if there is no such program, and after `wait`.
    bool started() const { return id_ > 0; }
    /// The pipe from its standard output.
    Descriptor take_output() { return std::move(output_); }
    /// Waits for its end, and tells whether it succeeded.
    bool wait();
    /// Adds some of what it has written to standard error since the last call. False if there is nothing.
    bool append_messages(std::string& text);

private:
    pid_t id_ = 0;
    Descriptor output_;
    Descriptor messages_;
    off_t messages_taken_ = 0;
};

}  // namespace fftpipe::audio
