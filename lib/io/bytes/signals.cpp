#include "io/bytes/signals.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <ctime>

namespace fftpipe {
namespace {

/// `timeout` and `sudo` deliver one interrupt twice: to the process and to its group.
constexpr std::int64_t same_interrupt_milliseconds = 50;

bool may_catch_signals = false;
std::array<std::atomic<void (*)()>, 4> clean_ups;
std::atomic<int> interrupt_event = -1;
/// When the first interrupt came, or 0.
std::atomic<std::int64_t> interrupt_time;

/// Whether this interrupt only ends the input.
bool takes_interrupt() {
    if (interrupt_event < 0) return false;
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000 + 1;
    std::int64_t first = 0;
    if (!interrupt_time.compare_exchange_strong(first, now)) return now - first < same_interrupt_milliseconds;
    return eventfd_write(interrupt_event, 1) == 0;
}

void handle_fatal_signal(int signal_number) {
    const int error = errno;
    if (signal_number != SIGINT || !takes_interrupt()) {
        for (auto& entry : clean_ups) {
            if (const auto clean_up = entry.load()) clean_up();
        }
        die_of(signal_number);
    }
    errno = error;
}

}  // namespace

void allow_signal_handlers() {
    may_catch_signals = true;
}

void catch_signals(std::initializer_list<int> numbers, void (*handler)(int)) {
    if (!may_catch_signals) return;
    for (const int signal_number : numbers) {
        struct sigaction current {};
        sigaction(signal_number, nullptr, &current);
        if (current.sa_handler != SIG_IGN) std::signal(signal_number, handler);
    }
}

void on_fatal_signal(void (*clean_up)()) {
    for (auto& entry : clean_ups) {
        void (*present)() = nullptr;
        if (entry.compare_exchange_strong(present, clean_up)) break;
        if (present == clean_up) return;
    }
    catch_signals({SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGPIPE, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,
                   SIGXFSZ, SIGSEGV, SIGBUS, SIGILL},
                  handle_fatal_signal);
}

void end_pipes_on_interrupt() {
    interrupt_event = eventfd(0, EFD_CLOEXEC);
    catch_signals({SIGINT}, handle_fatal_signal);
}

bool was_interrupted() {
    return interrupt_time != 0;
}

int interrupt_descriptor() {
    return interrupt_event;
}

void die_of(int signal_number) {
    std::signal(signal_number, SIG_DFL);
    std::raise(signal_number);
}

}  // namespace fftpipe
