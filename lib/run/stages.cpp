#include "run/stages.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t zero_piece_bytes = 1 << 20;

class ExcerptCopier final : public SinkFilter {
public:
    ExcerptCopier(std::unique_ptr<Sink> next, const Excerpt& excerpt, std::size_t element_bytes)
        : SinkFilter(std::move(next)), element_bytes_(element_bytes), axes_(excerpt.shape.size() + 1) {
        std::uint64_t from_stride = element_bytes;
        std::uint64_t to_stride = element_bytes;
        for (std::size_t i = excerpt.shape.size(); i-- > 0;) {
            axes_[i].size = excerpt.kept[i];
            axes_[i].from_stride = from_stride;
            axes_[excerpt.order[i]].to_stride = to_stride;
            from_stride *= excerpt.shape[i];
            to_stride *= excerpt.kept[excerpt.order[i]];
        }
        axes_.back() = {0, from_stride, to_stride};
    }

    void write(std::span<const std::byte> values) override {
        StridedAxis& rows = axes_.back();
        rows.size = values.size() / rows.from_stride;
        copy_.resize(rows.size * rows.to_stride);
        copy_strided(axes_, element_bytes_, values.data(), copy_.data());
        pass_on(copy_);
    }

private:
    const std::size_t element_bytes_;
    /// Those of a row, and then the rows.
    std::vector<StridedAxis> axes_;
    std::vector<std::byte> copy_;
};

class LengthFitter final : public SinkFilter {
public:
    LengthFitter(std::unique_ptr<Sink> next, std::size_t step, std::uint64_t doubtful,
                 std::function<std::uint64_t()> length)
        : SinkFilter(std::move(next)), step_(step), length_(std::move(length)), limit_(length_()) {
        if (limit_ == unknown_size) doubtful_bytes_ = doubtful * step;
    }

    void write(std::span<const std::byte> values) override {
        pass_within_limit(waiting_);
        const std::size_t certain = values.size() - std::min(values.size(), doubtful_bytes_);
        pass_within_limit(values.first(certain));
        waiting_.assign(values.begin() + certain, values.end());
    }

    void finish(const ArrayInfo& whole) override {
        limit_ = length_();
        pass_within_limit(waiting_);
        if (limit_ != unknown_size && passed_ < limit_) {
            const std::vector<std::byte> zeros(std::min(limit_ - passed_, ceil_div(zero_piece_bytes, step_)) *
                                               step_);
            while (passed_ < limit_) pass_within_limit(zeros);
        }
        SinkFilter::finish(whole);
    }

private:
    void pass_within_limit(std::span<const std::byte> values) {
        const std::uint64_t steps = std::min(values.size() / step_, limit_ - std::min(limit_, passed_));
        pass_on(values.first(steps * step_));
        passed_ += steps;
    }

    const std::size_t step_;
    const std::function<std::uint64_t()> length_;
    std::uint64_t limit_;
    std::uint64_t passed_ = 0;
    std::size_t doubtful_bytes_ = 0;
    std::vector<std::byte> waiting_;
};

class StepCounter final : public SinkFilter {
public:
    StepCounter(std::unique_ptr<Sink> next, std::size_t step_bytes,
                std::function<void(std::uint64_t)> counted)
        : SinkFilter(std::move(next)), step_bytes_(step_bytes), counted_(std::move(counted)) {}

    void write(std::span<const std::byte> values) override {
        bytes_ += values.size();
        pass_on(values);
    }

    void finish(const ArrayInfo& whole) override {
        counted_(bytes_ / step_bytes_);
        SinkFilter::finish(whole);
    }

private:
    const std::size_t step_bytes_;
    const std::function<void(std::uint64_t)> counted_;
    std::uint64_t bytes_ = 0;
};

}  // namespace

Stage take_excerpt(const Excerpt& excerpt, std::size_t element_bytes) {
    return stage_of<ExcerptCopier>(excerpt, element_bytes);
}

Stage fit_length(std::size_t step_bytes, std::uint64_t doubtful,
                 const std::function<std::uint64_t()>& length) {
    return stage_of<LengthFitter>(step_bytes, doubtful, length);
}

Stage count_steps(std::size_t step_bytes, const std::function<void(std::uint64_t)>& counted) {
    return stage_of<StepCounter>(step_bytes, counted);
}

}  // namespace fftpipe
