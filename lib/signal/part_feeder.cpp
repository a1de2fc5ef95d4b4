#include "signal/part_feeder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/counted_source.hpp"
#include "signal/adapters.hpp"
#include "signal/frame_feeder.hpp"
#include "signal/selection.hpp"

namespace fftpipe {
namespace {

/// Reads a signal, and can go back by one sample: rounding makes some parts share one.
class SampleCursor {
public:
    explicit SampleCursor(Source& source) : source_(source), latest_(source.info().array.step_bytes()) {}

    const SourceInfo& info() const { return source_.info(); }

    /// False if the signal has no such sample.
    bool move_to(std::uint64_t sample) {
        while (samples_read_ <= sample) {
            if (source_.read(latest_) == 0) return false;
            ++samples_read_;
        }
        repeats_ = true;
        return true;
    }

    std::size_t read(std::span<std::byte> buffer) {
        const std::size_t step = latest_.size();
        if (std::exchange(repeats_, false)) {
            std::ranges::copy(latest_, buffer.begin());
            return step;
        }
        const std::size_t bytes = source_.read(buffer);
        if (bytes > 0) std::ranges::copy(buffer.subspan(bytes - step, step), latest_.begin());
        samples_read_ += bytes / step;
        return bytes;
    }

private:
    Source& source_;
    std::vector<std::byte> latest_;
    std::uint64_t samples_read_ = 0;
    bool repeats_ = false;
};

class PartSource final : public CountedSource {
public:
    PartSource(SampleCursor& cursor, std::uint64_t first, std::uint64_t samples)
        : CountedSource(cursor.info()), cursor_(cursor), samples_(samples) {
        std::uint64_t& size = mutable_info().array.dimensions.front().size;
        if (size != unknown_size) size = std::min(size - first, samples);
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() == samples_) return 0;
        return cursor_.read(at_most(buffer, samples_ - steps_done(), info().array.step_bytes()));
    }

    SampleCursor& cursor_;
    const std::uint64_t samples_;
};

class PartFeeder final : public Feeder {
public:
    PartFeeder(Source& source, const Parts& parts, const Framing& framing, HopChoice hop_of,
               std::shared_ptr<PartLog> log, Reporter& reporter)
        : whole_(feed_signal(source, framing, reporter)),
          cursor_(source),
          parts_(parts),
          framing_(framing),
          hop_of_(std::move(hop_of)),
          log_(std::move(log)),
          reporter_(reporter) {}

    Rows rows(std::uint64_t frames) const override { return whole_->rows(frames); }
    std::uint64_t buffer_bytes(std::uint64_t frames) const override { return whole_->buffer_bytes(frames); }
    std::optional<std::uint64_t> expected_frames() const override { return whole_->expected_frames(); }
    bool done() const override { return done_; }

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        done_ = (!feeder_ || feeder_->done()) && !open_next_part();
        if (done_) {
            Chunk empty{.rows = rows(frames)};
            empty.rows.frames = 0;
            return empty;
        }
        const std::uint64_t frames_left = framing_.frames_of(parts_.samples()) - frames_done_;
        // The spare frame lets the chunk see the part's end.
        const Chunk chunk = feeder_->next(buffer, std::min(frames, frames_left + 1), pace);
        frames_done_ += chunk.frames;
        if (frames_left > 0 && (chunk.frames == frames_left || feeder_->done()))
            log_->push({frames_done_, framing_.hop});
        return chunk;
    }

private:
    bool open_next_part() {
        feeder_.reset();
        const std::uint64_t first = parts_.first_sample(next_part_++);
        if (!cursor_.move_to(first)) return false;
        part_ = std::make_unique<PartSource>(cursor_, first, parts_.samples());
        if (look_ahead(part_, framing_.size()) < framing_.size()) return false;
        framing_.hop = hop_of_(part_);
        feeder_ = feed_signal(*part_, framing_, reporter_);
        frames_done_ = 0;
        return true;
    }

    /// A feeder of the whole signal, which is asked for sizes and never reads.
    const std::unique_ptr<Feeder> whole_;
    SampleCursor cursor_;
    const Parts parts_;
    Framing framing_;
    const HopChoice hop_of_;
    const std::shared_ptr<PartLog> log_;
    Reporter& reporter_;
    std::uint64_t next_part_ = 0;
    std::unique_ptr<Source> part_;
    std::unique_ptr<Feeder> feeder_;
    std::uint64_t frames_done_ = 0;
    bool done_ = false;
};

}  // namespace

std::uint64_t Parts::samples() const {
    return nearest_sample(seconds, rate);
}

std::uint64_t Parts::first_sample(std::uint64_t part) const {
    // A start halfway between two samples has been rounded up.
    const double sample =
        std::max(std::floor((start + static_cast<double>(part) * seconds) * rate + 0.5), 0.0);
    return static_cast<std::uint64_t>(std::min(sample, 0x1p63));
}

void PartLog::push(PartFrames part) {
    const std::lock_guard lock(mutex_);
    parts_.push_back(part);
}

std::optional<PartFrames> PartLog::pop_if_within(std::uint64_t pools, std::uint64_t pool) {
    const std::lock_guard lock(mutex_);
    if (parts_.empty() || parts_.front().count > pools * pool) return std::nullopt;
    const PartFrames part = parts_.front();
    parts_.pop_front();
    return part;
}

std::unique_ptr<Feeder> feed_parts(Source& source, const Parts& parts, const Framing& framing,
                                   HopChoice hop_of, std::shared_ptr<PartLog> log, Reporter& reporter) {
    return std::make_unique<PartFeeder>(source, parts, framing, std::move(hop_of), std::move(log), reporter);
}

}  // namespace fftpipe
