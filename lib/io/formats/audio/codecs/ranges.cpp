#include "io/formats/audio/codecs/ranges.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"

namespace fftpipe::audio {
namespace {

class RangeDecoder final : public Decoder {
public:
    explicit RangeDecoder(std::unique_ptr<RangeWalk> walk)
        : walk_(std::move(walk)), frame_bytes_(walk_->info().format.frame_bytes()) {}

    PartInfo info() const override { return walk_->info(); }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t cores = pool_cores();
        std::size_t done = 0;
        while (done < buffer.size() && !is_at_break()) {
            const std::size_t wanted = buffer.size() - done;
            const bool is_parallel = cores > 1 && is_long(wanted);
            // A range for every other core at a time: enough to copy in parallel, and little to keep.
            const std::size_t batch = is_parallel ? std::min(wanted, cores * range_bytes / 2) : 1;
            do {
                const bool may_wait = done == 0 && slots_.empty();
                is_parallel ? walk_ahead(wanted, 2 * cores, may_wait) : walk_a_step(wanted, may_wait);
            } while (decoded_bytes_ < batch && collect());
            if (slots_.empty()) {
                if (done == 0) finish(nullptr);
                break;
            }
            const std::size_t bytes = std::min(wanted, decoded_bytes_);
            copy_out(buffer.subspan(done, bytes));
            release(bytes);
            done += bytes;
            streak_bytes_ += bytes;
        }
        if (done == 0 && damaged_) finish(&*damaged_);
        return done == 0 && rest_ ? rest_->read(buffer) : done;
    }

    std::optional<std::uint64_t> resume() override { return std::exchange(gap_, std::nullopt); }

    std::uint64_t skip(std::uint64_t frames) override {
        const std::uint64_t start = frames_done_;
        const auto left = [&] { return frames - (frames_done_ - start); };
        streak_bytes_ = 0;
        while (left() > 0 && !is_at_break() && (decoded_ > 0 || collect()))
            release(std::min<std::uint64_t>(left(), decoded_bytes_ / frame_bytes_) * frame_bytes_);
        if (left() > 0 && !is_at_break()) frames_done_ += walk_->skip(left());
        return frames_done_ - start;
    }

private:
    struct Slot {
        Range range;
        Scratch memory;
        std::span<std::byte> samples;  ///< those that are still to be read
        bool is_damaged = false;
    };

    bool is_at_break() const { return gap_ || damaged_ || ended_; }

    /// A short clip and a brief read start no thread, and take little memory.
    bool is_long(std::size_t wanted) const {
        return streak_bytes_ >= range_bytes ||
               (wanted >= range_bytes && info().frames.value_or(0) > 2 * range_bytes / frame_bytes_);
    }

    void walk_a_step(std::size_t wanted, bool may_wait) {
        if (slots_.empty()) add_range(ceil_div(std::min(wanted, cache_block_bytes), frame_bytes_), may_wait);
    }

    /// Keeps as much under way as the reader wants now and has read before, so little is decoded in vain.
    void walk_ahead(std::size_t wanted, std::size_t most_ranges, bool may_wait) {
        while (walked_bytes_ < wanted + streak_bytes_ && slots_.size() - decoded_ < most_ranges &&
               add_range(RangeWalk::whole_range, std::exchange(may_wait, false))) {
        }
    }

    bool add_range(std::size_t enough, bool may_wait) {
        std::optional<Range> range = walk_->next_range(enough, may_wait);
        if (!range) return false;
        const std::size_t bytes = range->frames * frame_bytes_;
        Slot& slot = slots_.emplace_back(Slot{std::move(*range), spare_memory(), {}});
        slot.samples = slot.memory.take(bytes);
        walked_bytes_ += bytes;
        if (!slot.range.continues) backlog_.push([this, &slot] { decode(slot); });
        return true;
    }

    /// Fresh pages would cost a good part of the time that it takes to fill them.
    Scratch spare_memory() {
        if (spare_.empty()) return {};
        Scratch memory = std::move(spare_.back());
        spare_.pop_back();
        return memory;
    }

    void decode(Slot& slot) const {
        const std::optional<std::size_t> sound = slot.range.decode(slot.samples);
        if (!sound) return;
        slot.samples = slot.samples.first(*sound * frame_bytes_);
        slot.is_damaged = true;
    }

    /// Waits for one more range. False if there is none, or a break comes first.
    bool collect() {
        if (decoded_ == slots_.size()) return false;
        if (decoded_ > 0 && (slots_[decoded_ - 1].is_damaged || slots_[decoded_ - 1].range.gap > 0))
            return false;
        Slot& slot = slots_[decoded_++];
        slot.range.continues ? decode(slot) : backlog_.pop();
        decoded_bytes_ += slot.samples.size();
        return true;
    }

    void copy_out(std::span<std::byte> buffer) const {
        parallel_for(buffer.size(), bytes_worth_a_thread, [&](std::uint64_t first, std::uint64_t end) {
            std::size_t start = 0;
            for (auto slot = slots_.begin(); start < end; start += slot->samples.size(), ++slot) {
                const std::size_t from = std::max(first, start);
                const std::size_t to = std::min(end, start + slot->samples.size());
                if (from < to) std::memcpy(&buffer[from], &slot->samples[from - start], to - from);
            }
        });
    }

    /// Passes over decoded samples, and notes a break that follows them.
    void release(std::size_t bytes) {
        frames_done_ += bytes / frame_bytes_;
        decoded_bytes_ -= bytes;
        walked_bytes_ -= bytes;
        for (; decoded_ > 0; --decoded_, slots_.pop_front()) {
            Slot& slot = slots_.front();
            const std::size_t count = std::min(bytes, slot.samples.size());
            slot.samples = slot.samples.subspan(count);
            bytes -= count;
            if (!slot.samples.empty()) return;
            spare_.push_back(std::move(slot.memory));
            if (slot.is_damaged) {
                damaged_ = std::move(slot.range);
            } else if (slot.range.gap > 0) {
                gap_ = slot.range.gap;
            }
        }
    }

    void finish(const Range* damaged) {
        if (std::exchange(ended_, true)) return;
        backlog_.clear();
        slots_.clear();
        spare_.clear();
        rest_ = walk_->finish(frames_done_, damaged);
    }

    const std::unique_ptr<RangeWalk> walk_;
    const std::size_t frame_bytes_;
    std::deque<Slot> slots_;
    std::size_t decoded_ = 0;        ///< how many of the first slots
    std::size_t decoded_bytes_ = 0;  ///< the samples in those
    std::size_t walked_bytes_ = 0;   ///< the samples in all slots
    std::vector<Scratch> spare_;
    std::uint64_t frames_done_ = 0;
    std::uint64_t streak_bytes_ = 0;  ///< read since the last skip
    std::optional<std::uint64_t> gap_;
    std::optional<Range> damaged_;
    bool ended_ = false;
    std::unique_ptr<Decoder> rest_;
    Backlog backlog_;
};

}  // namespace

std::unique_ptr<Decoder> decode_ranges(std::unique_ptr<RangeWalk> walk) {
    return std::make_unique<RangeDecoder>(std::move(walk));
}

}  // namespace fftpipe::audio
