#include "run/clip_stages.hpp"

#include <algorithm>

#include "run/stages.hpp"

namespace fftpipe {
namespace {

class ClipSplitter final : public SinkFilter {
public:
    ClipSplitter(std::unique_ptr<Sink> next, std::vector<Stage> stages, std::size_t frame_bytes,
                 std::uint64_t kept, std::uint64_t period)
        : SinkFilter(std::move(next)),
          stages_(std::move(stages)),
          kept_bytes_(kept * frame_bytes),
          period_bytes_(period * frame_bytes) {}

    void write(std::span<const std::byte> values) override {
        while (!values.empty()) {
            if (place_ == 0) clip_ = in_front_of(std::make_unique<Outlet>(*this), stages_);
            const bool kept = place_ < kept_bytes_;
            const std::size_t bytes = std::min(values.size(), (kept ? kept_bytes_ : period_bytes_) - place_);
            if (kept) clip_->write(values.first(bytes));
            if (place_ + bytes == kept_bytes_) clip_->finish({});
            place_ = (place_ + bytes) % period_bytes_;
            values = values.subspan(bytes);
        }
    }

private:
    /// The end of a clip is not that of the output.
    struct Outlet final : Sink {
        explicit Outlet(ClipSplitter& splitter) : owner(splitter) {}
        void write(std::span<const std::byte> values) override { owner.pass_on(values); }
        void finish(const ArrayInfo&) override {}

        ClipSplitter& owner;
    };

    const std::vector<Stage> stages_;
    const std::uint64_t kept_bytes_;
    const std::uint64_t period_bytes_;
    std::uint64_t place_ = 0;
    std::unique_ptr<Sink> clip_;
};

class FrameStacker final : public SinkFilter {
public:
    FrameStacker(std::unique_ptr<Sink> next, std::uint64_t count, std::uint64_t channels,
                 std::size_t row_bytes)
        : SinkFilter(std::move(next)), count_(count), channels_(channels), row_bytes_(row_bytes) {}

    void write(std::span<const std::byte> values) override {
        const std::uint64_t stack_rows = count_ * channels_;
        const std::uint64_t end = rows_ + values.size() / row_bytes_;
        stacks_.resize((end / stack_rows + 1) * stack_rows * row_bytes_);
        for (const std::byte* row = values.data(); rows_ < end; ++rows_, row += row_bytes_) {
            const std::uint64_t within = rows_ % stack_rows;
            const std::uint64_t place = rows_ - within + within % channels_ * count_ + within / channels_;
            std::copy_n(row, row_bytes_, &stacks_[place * row_bytes_]);
        }
        const std::size_t whole = stacks_.size() - stack_rows * row_bytes_;
        pass_on(std::span(stacks_).first(whole));
        stacks_.erase(stacks_.begin(), stacks_.begin() + whole);
        rows_ %= stack_rows;
    }

    void finish(const ArrayInfo& whole) override {
        if (rows_ > 0) pass_on(stacks_);
        SinkFilter::finish(whole);
    }

private:
    const std::uint64_t count_;
    const std::uint64_t channels_;
    const std::size_t row_bytes_;
    /// Between writes, one stack: `rows_` rows, and zeros in the place of the others.
    std::vector<std::byte> stacks_;
    std::uint64_t rows_ = 0;
};

}  // namespace

Stage for_each_clip(const std::vector<Stage>& stages, std::size_t frame_bytes, std::uint64_t kept,
                    std::uint64_t period) {
    return stage_of<ClipSplitter>(stages, frame_bytes, kept, period);
}

Stage stack_frames(std::uint64_t count, std::uint64_t channels, std::size_t row_bytes) {
    return stage_of<FrameStacker>(count, channels, row_bytes);
}

}  // namespace fftpipe
