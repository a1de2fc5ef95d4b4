#include "signal/resample.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <exception>

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "io/values/numbers.hpp"
#include "signal/resampler.hpp"

namespace fftpipe {
namespace {

/// More than libsoxr holds back, so that one read is enough to fill a buffer.
constexpr std::size_t held_back_outputs = 2048;

class ResampledSource final : public CountedSource {
public:
    ResampledSource(std::shared_ptr<Source> signal, double rate, Scalar scalar)
        : CountedSource(signal->info()),
          signal_(std::move(signal)),
          change_(info(), rate, scalar),
          unfinished_(std::make_unique<SegmentResampler>(change_, 0)) {
        SourceInfo& source = mutable_info();
        source.array.type.scalar = scalar;
        source.array.rate = rate;
        source = resized(source, [this](std::uint64_t samples) { return resampled_length(samples); });
    }

private:
    std::uint64_t resampled_length(std::uint64_t samples) const {
        return static_cast<std::uint64_t>(
            std::ceil(static_cast<double>(std::min(samples, limits::values)) * change_.ratio()));
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t step = change_.output_step();
        // What the input at hand allows goes out first, without waiting for more.
        std::size_t samples = convert(buffer);
        while (samples == 0 && !input_.is_last) {
            read_for(buffer.size() / step);
            samples = convert(buffer);
        }
        if (samples == 0 && format_change_) std::rethrow_exception(format_change_);
        return samples * step;
    }

    void read_for(std::uint64_t outputs) {
        const std::size_t step = change_.input_step();
        const std::uint64_t segment = steps_done() / change_.outputs;
        const std::uint64_t needed =
            unfinished_ ? std::min(unfinished_->next_input(), change_.input_start(segment + 1))
                        : change_.input_start(segment);
        const std::size_t kept = (input_.end - needed) * step;
        if (kept > 0) std::memmove(held_.data(), held_.data() + (needed - input_.first) * step, kept);
        const auto wanted =
            static_cast<std::uint64_t>(static_cast<double>(outputs + held_back_outputs) / change_.ratio());
        const std::span<std::byte> memory =
            held_.take(kept + std::clamp<std::uint64_t>(wanted, 1, items_at_once(step)) * step, kept);
        std::size_t bytes = 0;
        try {
            bytes = signal_->read(memory.subspan(kept));
        } catch (const FormatChange&) {
            format_change_ = std::current_exception();
        }
        input_ = {memory.data(), needed, input_.end + bytes / step, bytes == 0};
    }

    /// Runs the segments that `buffer` reaches side by side, up to the first that lacks input.
    std::size_t convert(std::span<std::byte> buffer) {
        const std::size_t step = change_.output_step();
        const std::uint64_t start = steps_done();
        std::uint64_t end = start + buffer.size() / step;
        if (input_.is_last) end = std::min(end, resampled_length(input_.end));
        if (end <= start) return 0;
        const std::uint64_t first = start / change_.outputs;
        std::uint64_t last = first;
        while ((last + 1) * change_.outputs < end &&
               (input_.is_last || change_.input_end(last) <= input_.end))
            ++last;

        std::unique_ptr<SegmentResampler> continued = std::move(unfinished_);
        std::uint64_t reached = start;
        const auto run = [&](std::uint64_t segment) {
            auto resampler = segment == first && continued
                                 ? std::move(continued)
                                 : std::make_unique<SegmentResampler>(change_, segment);
            const std::uint64_t from = std::max(start, segment * change_.outputs);
            const std::uint64_t to = (segment + 1) * change_.outputs;
            const auto part = buffer.subspan((from - start) * step, (std::min(to, end) - from) * step);
            const std::size_t samples = resampler->convert(input_, part);
            if (find_non_finite(part.first(samples * step), change_.scalar))
                throw Error(
                    message("{}: its values are too large to resample; use `precision` f64", info().name));
            if (segment != last) return;
            reached = from + samples;
            if (reached < to) unfinished_ = std::move(resampler);
        };
        parallel_for(last + 1 - first, 1, [&](std::uint64_t from, std::uint64_t to) {
            for (; from < to; ++from) run(first + from);
        });
        return reached - start;
    }

    const std::shared_ptr<Source> signal_;
    const RateChange change_;
    /// Of the segment that the next sample is in, if that has begun.
    std::unique_ptr<SegmentResampler> unfinished_;
    Scratch held_;
    HeldInput input_;
    std::exception_ptr format_change_;  ///< kept until the filter is empty
};

}  // namespace

std::unique_ptr<Source> resample(std::shared_ptr<Source> signal, double rate, Scalar scalar) {
    return std::make_unique<ResampledSource>(std::move(signal), rate, scalar);
}

}  // namespace fftpipe
