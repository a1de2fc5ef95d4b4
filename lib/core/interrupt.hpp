// Lets a program that has its own handling of signals, such as Python, stop a long job.
#pragma once

#include <functional>

namespace fftpipe {

/// While this lasts, `poll_interrupt` on its thread calls `check`, which stops the work by throwing.
class InterruptCheck {
public:
    explicit InterruptCheck(std::function<void()> check);
    InterruptCheck(const InterruptCheck&) = delete;
    InterruptCheck& operator=(const InterruptCheck&) = delete;
    ~InterruptCheck();

private:
    friend void poll_interrupt();
    const std::function<void()> check_;
    const InterruptCheck* const outer_;
};

/// For each turn of a long loop, and for a wait that a signal has cut short.
void poll_interrupt();

}  // namespace fftpipe
