#include "io/bytes/full_screen.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "io/bytes/signals.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view screen_taking = "\x1b[?1049h\x1b[?25l\x1b[?7l";
/// Undoes that, and resets the colours and the scrolling region.
constexpr std::string_view screen_leaving = "\x1b[0m\x1b[r\x1b[?7h\x1b[?25h\x1b[?1049l";
/// A terminal that takes no output must not keep a signal from ending the process.
constexpr unsigned most_leaving_seconds = 3;

std::atomic<int> screen_descriptor = -1;
std::atomic<bool> screen_is_ours;
std::atomic<bool> screen_is_written;
/// The handlers that are giving it back. It is not taken meanwhile.
std::atomic<int> screen_leavers;

/// Marks a write to the screen. Signal handlers wait for its end, so it keeps them off this thread.
class ScreenWrite {
public:
    ScreenWrite() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before_);
        screen_is_written = true;
    }
    ScreenWrite(const ScreenWrite&) = delete;
    ScreenWrite& operator=(const ScreenWrite&) = delete;
    ~ScreenWrite() {
        screen_is_written = false;
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t before_{};
};

void leave_screen() {
    while (screen_is_written) poll(nullptr, 0, 1);
    if (!screen_is_ours.exchange(false)) return;
    while (::write(screen_descriptor, screen_leaving.data(), screen_leaving.size()) < 0 && errno == EAGAIN)
        poll(nullptr, 0, 1);
}

void leave_screen_for_good() {
    ++screen_leavers;
    std::signal(SIGALRM, SIG_DFL);
    alarm(most_leaving_seconds);
    leave_screen();
}

void leave_screen_and_stop(int signal_number) {
    const int error = errno;
    ++screen_leavers;
    leave_screen();
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
    std::signal(signal_number, SIG_DFL);
    std::raise(signal_number);
    std::signal(signal_number, leave_screen_and_stop);
    --screen_leavers;
    errno = error;
}

}  // namespace

FullScreen::FullScreen(OutputFile terminal) : terminal_(std::move(terminal)) {
    screen_descriptor = terminal_.descriptor();
    on_fatal_signal(leave_screen_for_good);
    catch_signals({SIGTSTP}, leave_screen_and_stop);
}

FullScreen::~FullScreen() {
    leave_screen();
}

bool FullScreen::take() {
    if (screen_is_ours) return false;
    // A job that goes on in the background leaves the screen to the shell.
    const pid_t foreground = tcgetpgrp(terminal_.descriptor());
    if (was_taken_ && foreground > 0 && foreground != getpgrp()) return false;
    const ScreenWrite writing;
    if (screen_leavers > 0) return false;
    screen_is_ours = was_taken_ = true;
    terminal_.write(screen_taking);
    return true;
}

void FullScreen::write(std::string_view text) {
    const ScreenWrite writing;
    if (screen_is_ours && screen_leavers == 0) terminal_.write(text);
}

}  // namespace fftpipe
