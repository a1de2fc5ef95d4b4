#include "signal/overlap_feeder.hpp"

#include <algorithm>
#include <vector>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// Positions count samples from the start of the first frame, so the signal starts after the centre padding.
class OverlapFeeder final : public Feeder {
public:
    OverlapFeeder(std::unique_ptr<Feeder> spectra, const Framing& framing, std::size_t step_bytes,
                  std::function<std::uint64_t(std::uint64_t)> length)
        : spectra_(std::move(spectra)),
          framing_(framing),
          step_bytes_(step_bytes),
          length_(std::move(length)),
          frame_bytes_(spectra_->buffer_bytes(1)),
          context_frames_(ceil_div(framing.size(), framing.hop)),
          delivered_(framing.padding_before()) {}

    Rows rows(std::uint64_t frames) const override { return spectra_->rows(frames); }

    std::uint64_t buffer_bytes(std::uint64_t frames) const override {
        return (context_frames_ + frames) * frame_bytes_;
    }

    std::optional<std::uint64_t> expected_frames() const override { return spectra_->expected_frames(); }

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        std::copy(context_.begin(), context_.end(), buffer.begin());
        Chunk chunk = spectra_->next(buffer.subspan(context_.size()), frames, pace);
        const std::uint64_t held = context_.size() / frame_bytes_ + chunk.frames;
        frames_read_ += chunk.frames;
        const std::span<std::byte> context =
            buffer.first(held * frame_bytes_).last(std::min(held, context_frames_) * frame_bytes_);
        context_.assign(context.begin(), context.end());

        const std::uint64_t end = std::max(complete_until(), delivered_);
        chunk.rows.frames = end > delivered_ ? held : 0;
        chunk.result_offset = (delivered_ - (frames_read_ - held) * framing_.hop) * step_bytes_;
        chunk.result_bytes = (end - delivered_) * step_bytes_;
        delivered_ = end;
        return chunk;
    }

    bool done() const override { return spectra_->done(); }

private:
    std::uint64_t complete_until() const {
        if (done())
            return std::min(framing_.span_of(frames_read_),
                            framing_.padding_before() + length_(frames_read_));
        // Samples before the next frame are complete, but those past this frame's centre may be padding.
        return (frames_read_ - 1) * framing_.hop +
               std::min(framing_.hop, framing_.size() - framing_.padding_before());
    }

    const std::unique_ptr<Feeder> spectra_;
    const Framing framing_;
    const std::size_t step_bytes_;
    const std::function<std::uint64_t(std::uint64_t)> length_;
    const std::size_t frame_bytes_;
    const std::uint64_t context_frames_;
    std::uint64_t frames_read_ = 0;
    std::uint64_t delivered_;
    std::vector<std::byte> context_;
};

}  // namespace

std::unique_ptr<Feeder> feed_overlap_add(std::unique_ptr<Feeder> spectra, const Framing& framing,
                                         std::size_t step_bytes,
                                         std::function<std::uint64_t(std::uint64_t)> length) {
    return std::make_unique<OverlapFeeder>(std::move(spectra), framing, step_bytes, std::move(length));
}

}  // namespace fftpipe
