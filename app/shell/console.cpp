// The only file that sees spdlog's loggers.
#include "shell/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <mutex>

namespace fftpipe {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds first_status_after{700};
constexpr std::chrono::milliseconds status_period{100};
constexpr int bar_width = 24;

/// A line that wraps could not be drawn over.
std::size_t status_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

std::string progress_bar(double share) {
    const auto filled = static_cast<int>(share * bar_width);
    return fmt::format("[{:<{}}] {:2}% ", std::string(filled, '#'), bar_width, static_cast<int>(100 * share));
}

}  // namespace

struct Console::State {
    spdlog::logger logger{"fftpipe", std::make_shared<spdlog::sinks::stderr_sink_st>()};
    std::mutex mutex;
    bool shows_status = isatty(STDERR_FILENO) != 0;
    bool status_drawn = false;
    Clock::time_point next_status = Clock::now() + first_status_after;

    void draw_status(const std::string& line) {
        if (status_drawn || !line.empty()) std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
        status_drawn = !line.empty();
    }

    void log(spdlog::level::level_enum level, const std::string& message) {
        const std::lock_guard lock(mutex);
        draw_status("");
        logger.log(level, spdlog::string_view_t(message));
    }
};

Console::Console() : state_(std::make_unique<State>()) {
    state_->logger.set_pattern("%n: %v");
}

Console::~Console() = default;

void Console::set_verbosity(Verbosity verbosity) {
    if (verbosity == Verbosity::verbose) state_->logger.set_level(spdlog::level::debug);
    if (verbosity != Verbosity::quiet) return;
    state_->logger.set_level(spdlog::level::err);
    hide_progress();
}

void Console::hide_progress() {
    state_->shows_status = false;
}

void Console::error(const std::string& message) {
    state_->log(spdlog::level::err, message);
}

void Console::warning(const std::string& message) {
    state_->log(spdlog::level::warn, "warning: " + message);
}

void Console::note(const std::string& message) {
    state_->log(spdlog::level::info, message);
}

void Console::detail(const std::string& message) {
    state_->log(spdlog::level::debug, message);
}

void Console::progress(std::optional<double> seconds, std::optional<double> share) {
    status(share, seconds ? clock_time(*seconds) + " of signal" : "");
}

void Console::status(std::optional<double> share, const std::string& text) {
    if (!state_->shows_status) return;
    const std::lock_guard lock(state_->mutex);
    if (share && *share >= 1) {
        state_->draw_status("");
    } else if (Clock::now() >= state_->next_status) {
        state_->next_status = Clock::now() + status_period;
        state_->draw_status(((share ? progress_bar(*share) : "") + text).substr(0, status_columns()));
    }
}

std::string clock_time(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::clamp(seconds, 0.0, 1e15));
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace fftpipe
