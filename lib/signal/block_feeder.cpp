#include "signal/block_feeder.hpp"

#include <algorithm>
#include <cstring>

#include "core/arithmetic.hpp"
#include "io/counted_source.hpp"
#include "signal/adjusted_feeder.hpp"
#include "signal/frame_feeder.hpp"

namespace fftpipe {
namespace {

/// A signal after its lead of zeros, and then cut or padded to the end of the last block that is needed.
class WholeBlocks final : public CountedSource {
public:
    WholeBlocks(Source& signal, const Blocks& blocks, const Stretch& stretch)
        : CountedSource(signal.info()),
          signal_(signal),
          blocks_(blocks),
          stretch_(stretch),
          wanted_(stretch.most) {
        const std::uint64_t size = info().array.dimensions.front().size;
        if (size != unknown_size) wanted_ = stretch.length(size);
        mutable_info() =
            resized(info(), [&](std::uint64_t samples) { return span_of(stretch.length(samples)); });
    }

    /// The samples of the result. It is exact before the zeros after the signal are given out.
    std::uint64_t wanted() const { return wanted_; }

private:
    std::uint64_t span_of(std::uint64_t results) const {
        if (results == unknown_size) return unknown_size;
        return round_up(results, blocks_.hop) - blocks_.hop + blocks_.size;
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t step = info().array.step_bytes();
        const auto until = [&](std::uint64_t end) { return at_most(buffer, end - steps_done(), step); };
        const bool leads = steps_done() < stretch_.lead;
        const bool is_cut = steps_done() == span_of(wanted_) && wanted_ == stretch_.most;
        if (!leads && !signal_ended_ && !is_cut) {
            // A source checks its end only when it is read there.
            const auto room = until(std::max(span_of(wanted_), steps_done() + 1));
            if (const std::size_t bytes = signal_.read(room); bytes > 0) return bytes;
            signal_ended_ = true;
            wanted_ = stretch_.length(steps_done() - stretch_.lead);
        }
        const auto zeros = until(leads ? stretch_.lead : span_of(wanted_));
        std::memset(zeros.data(), 0, zeros.size());
        return zeros.size();
    }

    Source& signal_;
    const Blocks blocks_;
    const Stretch stretch_;
    std::uint64_t wanted_;
    bool signal_ended_ = false;
};

class BlockFeeder final : public AdjustedFeeder {
public:
    BlockFeeder(std::unique_ptr<WholeBlocks> signal, const Blocks& blocks, Reporter& reporter)
        : AdjustedFeeder(feed_signal(*signal, {.length = blocks.size, .hop = blocks.hop}, reporter)),
          signal_(std::move(signal)),
          blocks_(blocks) {}

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        Chunk chunk = AdjustedFeeder::next(buffer, frames, pace);
        const std::uint64_t samples = std::min(chunk.frames * blocks_.hop, signal_->wanted() - samples_done_);
        chunk.result_bytes = ceil_div(samples, blocks_.decimation) * blocks_.step_bytes;
        samples_done_ += samples;
        return chunk;
    }

private:
    Rows adjusted(Rows rows) const override {
        if (rows.channels != blocks_.channels) rows.channel_stride = 0;
        rows.channels = blocks_.channels;
        return rows;
    }

    const std::unique_ptr<WholeBlocks> signal_;
    const Blocks blocks_;
    std::uint64_t samples_done_ = 0;
};

}  // namespace

std::uint64_t Stretch::length(std::uint64_t samples) const {
    if (samples == unknown_size) return unknown_size;
    return std::min<std::uint64_t>(std::max<std::int64_t>(static_cast<std::int64_t>(samples) + surplus, 1),
                                   most);
}

std::unique_ptr<Feeder> feed_blocks(Source& source, const Blocks& blocks, const Stretch& stretch,
                                    Reporter& reporter) {
    return std::make_unique<BlockFeeder>(std::make_unique<WholeBlocks>(source, blocks, stretch), blocks,
                                         reporter);
}

}  // namespace fftpipe
