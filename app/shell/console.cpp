// The only file that sees spdlog's loggers.
#include "shell/console.hpp"

#include <fmt/ranges.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

#include "commands/common/options.hpp"
#include "core/printable.hpp"

namespace fftpipe {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds first_status_after{700};
constexpr std::chrono::milliseconds status_period{100};
constexpr int bar_width = 24;
constexpr std::size_t most_held_messages = 1000;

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
    bool holds = false;
    std::vector<std::pair<spdlog::level::level_enum, std::string>> held;
    Clock::time_point next_status = Clock::now() + first_status_after;

    void draw_status(const std::string& line) {
        if (status_drawn || !line.empty()) std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
        status_drawn = !line.empty();
    }

    void log(spdlog::level::level_enum level, const std::string& message) {
        const std::lock_guard lock(mutex);
        if (holds) {
            if (held.size() < most_held_messages) held.emplace_back(level, message);
            return;
        }
        draw_status("");
        // Messages quote names and cells, which must not control the terminal.
        std::vector<std::string> lines = split_list(message, '\n');
        for (std::string& line : lines) line = printable(line);
        logger.log(level, "{}", fmt::join(lines, "\n"));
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

void Console::hold_messages() {
    hide_progress();
    state_->holds = isatty(STDERR_FILENO) != 0;
}

void Console::release_messages() {
    std::unique_lock lock(state_->mutex);
    state_->holds = false;
    const auto held = std::exchange(state_->held, {});
    lock.unlock();
    for (const auto& [level, message] : held) state_->log(level, message);
}

void Console::error(const std::string& message) {
    release_messages();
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
