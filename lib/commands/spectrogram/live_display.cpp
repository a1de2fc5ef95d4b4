#include "commands/spectrogram/live_display.hpp"

#include <algorithm>
#include <thread>

namespace fftpipe {
namespace {

using std::chrono::milliseconds;

/// A row that has waited this long shows that the terminal is behind.
constexpr milliseconds longest_wait{50};
constexpr std::size_t most_waiting_rows = 64;
/// No eye follows more rows than this allows, and the transforms may need the core.
constexpr milliseconds pause_after_row{2};
/// How soon a new size of the window is seen while no rows come.
constexpr milliseconds idle_period{50};

void merge_rows(render::WaterfallRow& kept, const render::WaterfallRow& later) {
    std::ranges::transform(kept.powers, later.powers, kept.powers.begin(),
                           [](double a, double b) { return std::max(a, b); });
    kept.seconds = later.seconds;
}

}  // namespace

LiveDisplay::LiveDisplay(OutputFile terminal, render::WaterfallStyle style)
    : screen_(std::move(terminal)),
      waterfall_(std::move(style)),
      drawing_(std::async(std::launch::async, [this] { draw_until_closed(); })) {}

LiveDisplay::~LiveDisplay() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
}

void LiveDisplay::show(render::WaterfallRow row) {
    if (drawing_.wait_for(milliseconds(0)) == std::future_status::ready) drawing_.get();
    const std::lock_guard lock(mutex_);
    if (waiting_.size() == most_waiting_rows) return merge_rows(waiting_.back().row, row);
    waiting_.push_back({std::move(row), Clock::now()});
    changed_.notify_one();
}

void LiveDisplay::draw_until_closed() {
    std::pair<int, int> size;
    std::optional<render::WaterfallRow> row;
    do {
        const bool is_blank = screen_.take();
        const std::pair<int, int> before = std::exchange(size, screen_.size());
        if (is_blank || size != before) screen_.write(waterfall_.draw({size.first, size.second}));
        if (!row) continue;
        screen_.write(waterfall_.add(std::move(*row)));
        std::this_thread::sleep_for(pause_after_row);
    } while (take_row(row));
}

bool LiveDisplay::take_row(std::optional<render::WaterfallRow>& row) {
    row.reset();
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, idle_period, [this] { return closed_ || !waiting_.empty(); });
    if (waiting_.empty()) return !closed_;
    const bool is_behind = Clock::now() - waiting_.front().arrival > longest_wait;
    row = std::move(waiting_.front().row);
    for (waiting_.pop_front(); is_behind && !waiting_.empty(); waiting_.pop_front())
        merge_rows(*row, waiting_.front().row);
    return true;
}

}  // namespace fftpipe
