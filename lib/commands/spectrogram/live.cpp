// A spectrogram as a live waterfall: its frames, and how they become rows.
#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>

#include "commands/common/pooled_power.hpp"
#include "commands/spectrogram/live_display.hpp"
#include "commands/spectrogram/picture_frames.hpp"
#include "commands/spectrogram/picture_style.hpp"
#include "core/arithmetic.hpp"
#include "signal/frame_feeder.hpp"

namespace fftpipe {
namespace {

constexpr double usual_row_seconds = 0.05;
/// The framing stays when the window is resized, so it suits a wide one.
constexpr int waterfall_pixels = 512;
constexpr std::uint32_t most_waterfall_channels = 8;
/// A row keeps at most this many values of a channel, however long the transform.
constexpr std::size_t most_row_values = 4096;

struct LivePlan {
    render::WaterfallStyle style;
    bool mean = false;
    /// A file is played at its own speed.
    bool paced = false;
    const SourceInfo* signal = nullptr;
    Framing framing;
    double row_samples = 1;
    std::uint64_t pool = 1;
    /// Of the transform, and those that a row keeps: the greatest of each `group` from `first_bin` to
    /// `end_bin`.
    std::size_t bins = 0;
    std::size_t first_bin = 0;
    std::size_t end_bin = 0;
    std::size_t group = 1;
};

class LiveSink final : public Sink {
public:
    LiveSink(OutputFile terminal, const LivePlan& plan, Scalar scalar)
        : plan_(plan),
          scalar_(scalar),
          rate_(plan.signal->array.rate.value_or(1)),
          origin_(plan.signal->origin),
          powers_(plan.style.channels * (plan.end_bin - plan.first_bin)),
          display_(std::in_place, std::move(terminal), plan.style) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, scalar_, plan_.style.channels * plan_.bins, [&](auto pool) {
            add_pool(pool.data());
            const auto samples = static_cast<double>(pools_ * plan_.pool * plan_.framing.hop);
            if (samples < row_end_) return;
            row_end_ = (std::floor(samples / plan_.row_samples) + 1) * plan_.row_samples;
            end_row(samples / rate_);
        });
    }

    /// What is left of a row would be gone before it is seen.
    void finish(const ArrayInfo&) override { display_.reset(); }

private:
    template <typename Real>
    void add_pool(const Real* pool) {
        const std::size_t kept = plan_.end_bin - plan_.first_bin;
        for (int channel = 0; channel < plan_.style.channels; ++channel) {
            const Real* const from = pool + channel * plan_.bins + plan_.first_bin;
            double* const to = &powers_[channel * kept];
            for (std::size_t i = 0; i < kept; ++i)
                to[i] = plan_.mean ? to[i] + from[i] : std::max<double>(to[i], from[i]);
        }
        ++pools_;
        frames_in_row_ += plan_.pool;
    }

    void end_row(double seconds) {
        render::WaterfallRow row{.seconds = origin_ + seconds};
        const double divisor = plan_.mean ? static_cast<double>(frames_in_row_) : 1;
        const std::size_t kept = plan_.end_bin - plan_.first_bin;
        for (std::size_t start = 0; start < powers_.size(); start += kept) {
            for (std::size_t i = 0; i < kept; i += plan_.group) {
                const std::span group(&powers_[start + i], std::min(plan_.group, kept - i));
                row.powers.push_back(std::ranges::max(group) / divisor);
            }
        }
        std::ranges::fill(powers_, 0);
        frames_in_row_ = 0;
        if (plan_.paced) std::this_thread::sleep_until(start_ + std::chrono::duration<double>(seconds));
        if (display_) display_->show(std::move(row));
    }

    const LivePlan plan_;
    const Scalar scalar_;
    const double rate_;
    const double origin_;
    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    /// Of the row in the making.
    std::vector<double> powers_;
    std::uint64_t frames_in_row_ = 0;
    double row_end_ = plan_.row_samples;
    std::uint64_t pools_ = 0;
    std::optional<LiveDisplay> display_;
};

/// A narrow view gets a long transform rather than a baseband, whose filter would hold samples back.
void choose_frames(LivePlan& plan, const SourceInfo& signal, const SpectrogramRequest& request) {
    const FrameSettings given = request.frames();
    const double rate = signal.array.rate.value_or(1);
    // Up to 2048 samples, which suit the device, a window may last as long as a row.
    const double resolving = sharp_window(plan.style.labels.x, waterfall_pixels, rate) / 2;
    const double usual =
        std::clamp(std::max(0.99 * resolving, std::min(rate * usual_row_seconds / 2, 2048.0)), 64.0, 0x1p20);
    const std::uint64_t window =
        given.win_length.value_or(given.n.value_or(std::bit_ceil(static_cast<std::uint64_t>(usual))));
    const auto length = static_cast<double>(window);
    plan.row_samples = !signal.array.rate ? length : std::max(rate * usual_row_seconds, length / 16);
    if (request.given.every) plan.row_samples = std::max(*request.given.every * rate, 1.0);
    // A whole number of hops to a row keeps the rows even.
    const double hops = std::ceil(plan.row_samples / static_cast<double>(widest_hop(given, window)));
    const auto hop = static_cast<std::uint64_t>(std::clamp(std::ceil(plan.row_samples / hops), 1.0, length));
    plan.framing = request.preset != nullptr ? request.picture_framing()
                                             : framing_of(given, {std::bit_ceil(window), window, hop});
    // A row ends with a pool, so pools are short beside it.
    const double frames = std::clamp(plan.row_samples / static_cast<double>(plan.framing.hop) / 8, 1.0, 1e6);
    plan.pool = std::min(std::bit_floor(static_cast<std::uint64_t>(frames)),
                         largest_pool(plan.framing, plan.style.channels));
}

/// Those in view, and one on each side.
void choose_bins(LivePlan& plan, const std::vector<double>& positions) {
    plan.bins = positions.size();
    plan.first_bin =
        std::max<std::ptrdiff_t>(std::ranges::upper_bound(positions, 0.0) - positions.begin() - 1, 0);
    plan.end_bin =
        std::min<std::size_t>(std::ranges::lower_bound(positions, 1.0) - positions.begin() + 1, plan.bins);
    plan.group = ceil_div(plan.end_bin - plan.first_bin, most_row_values);
    for (std::size_t bin = plan.first_bin; bin < plan.end_bin; bin += plan.group)
        plan.style.bin_positions.push_back(positions[std::min(bin + plan.group / 2, plan.end_bin - 1)]);
}

}  // namespace

Task live_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup) {
    View signal = signal_for(std::move(source), request, setup);
    const SourceInfo& input = signal.info();
    const std::optional<double> rate = input.array.rate;
    if (signal.channels.count() > most_waterfall_channels) {
        throw UsageError(
            message("{}: the waterfall has room for {} of its {} channels; use `channel` K or `mono`",
                    input.name, most_waterfall_channels, signal.channels.count()));
    }
    if (request.given.every && !rate)
        throw UsageError(message(
            "{}: its rate is not known, so `every` cannot apply. State it with `rate` HZ", input.name));
    const LevelStyle levels(input, request.given);
    LivePlan plan{
        .style = {.labels = labels_for(input, request.given.plot),
                  .channels = static_cast<int>(signal.channels.count()),
                  .colors = levels.colors,
                  .scale_for = [levels](const render::LevelGrid& grid) { return levels.scale_for(grid); },
                  .gain = levels.gain,
                  .bare = request.given.bare},
        .mean = request.shows_mean(),
        .paced = rate && setup.entry != nullptr && !setup.entry->may_be_live()};
    render::Labels& labels = plan.style.labels;
    labels.x = picture_frequencies(input, request);
    choose_frames(plan, input, request);
    labels.caption = caption_of(input.array, plan.framing) + caption_ending(request);
    if (rate) plan.style.label_seconds = std::ceil(10 * plan.row_samples / *rate);

    Task task = begin_picture_task(std::move(signal), plan.framing, request, setup);
    pool_frames(task, request.pooling(), plan.pool);
    task.feeder = feed_signal(*task.source, plan.framing, setup.reporter, plan.pool);
    plan.signal = &task.source->info();
    choose_bins(plan, bin_positions(task, labels.x));
    task.compose_output([&destination = setup.destination, plan = std::move(plan)](const ArrayInfo& powers) {
        return std::make_unique<LiveSink>(destination.open_file(), plan, powers.type.scalar);
    });
    return task;
}

}  // namespace fftpipe
