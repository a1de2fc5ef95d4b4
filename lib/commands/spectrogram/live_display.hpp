#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>

#include "io/bytes/full_screen.hpp"
#include "render/waterfall.hpp"

namespace fftpipe {

/// Draws a waterfall on a thread of its own, so that the terminal never holds up whoever has the rows. Rows
/// that it is too slow for become one, with the highest of their levels.
class LiveDisplay {
public:
    LiveDisplay(OutputFile terminal, render::WaterfallStyle style);
    LiveDisplay(const LiveDisplay&) = delete;
    LiveDisplay& operator=(const LiveDisplay&) = delete;
    ~LiveDisplay();

    /// Returns at once. Throws if the terminal has failed.
    void show(render::WaterfallRow row);

private:
    using Clock = std::chrono::steady_clock;

    struct WaitingRow {
        render::WaterfallRow row;
        Clock::time_point arrival;
    };

    void draw_until_closed();
    /// Waits a while for a row. False once there will be no more.
    bool take_row(std::optional<render::WaterfallRow>& row);

    FullScreen screen_;
    render::Waterfall waterfall_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<WaitingRow> waiting_;
    bool closed_ = false;
    /// Last, so that it ends before what it uses.
    std::future<void> drawing_;
};

}  // namespace fftpipe
