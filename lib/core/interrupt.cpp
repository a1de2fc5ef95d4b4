#include "core/interrupt.hpp"

#include <utility>

namespace fftpipe {
namespace {

thread_local const InterruptCheck* current_check = nullptr;

}  // namespace

InterruptCheck::InterruptCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current_check, this)) {}

InterruptCheck::~InterruptCheck() {
    current_check = outer_;
}

void poll_interrupt() {
    if (current_check != nullptr) current_check->check_();
}

}  // namespace fftpipe
