#include "signal/padded_signal.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace fftpipe {

PaddedSignal::PaddedSignal(Source& source, const Framing& framing)
    : source_(source), framing_(framing), step_(source.info().array.step_bytes()) {
    if (framing.padding == Padding::zeros) zeros_ = framing.padding_before() * step_;
}

std::size_t PaddedSignal::read(std::span<std::byte> buffer) {
    if (framing_.mirrors() && samples_ == 0) start_reflection();
    if (zeros_ == 0 && queued_.empty() && !source_ended_) {
        const std::size_t bytes = read_source(buffer);
        if (framing_.mirrors()) remember(buffer.first(bytes));
        if (source_ended_) queue_end();
        if (bytes > 0) return bytes;
    }
    if (zeros_ > 0) {
        const std::size_t bytes = std::min<std::uint64_t>(zeros_, buffer.size());
        std::memset(buffer.data(), 0, bytes);
        zeros_ -= bytes;
        return bytes;
    }
    const std::size_t bytes = std::min(queued_.size(), buffer.size());
    std::copy_n(queued_.begin(), bytes, buffer.begin());
    queued_.erase(queued_.begin(), queued_.begin() + bytes);
    return bytes;
}

std::size_t PaddedSignal::read_source(std::span<std::byte> buffer) {
    const std::size_t bytes = source_.read(buffer);
    samples_ += bytes / step_;
    source_ended_ = bytes == 0;
    if (!source_ended_ && samples_ == source_.info().array.dimensions.front().size) {
        // The source checks its end only when it is read there. Doing that now saves a chunk.
        const auto unused = std::make_unique_for_overwrite<std::byte[]>(step_);
        source_ended_ = source_.read({unused.get(), step_}) == 0;
    }
    return bytes;
}

void PaddedSignal::start_reflection() {
    const auto margin = static_cast<std::int64_t>(framing_.padding_before());
    recent_.resize((std::max(framing_.overhang(), framing_.end_overhang()) + 1) * step_);
    std::size_t filled = 0;
    while (filled < recent_.size() && !source_ended_)
        filled += read_source(std::span(recent_).subspan(filled));
    recent_.resize(filled);
    queue_reflection(-margin, static_cast<std::int64_t>(samples_));
    if (source_ended_) queue_end();
}

void PaddedSignal::remember(std::span<const std::byte> values) {
    const std::size_t fresh = std::min(values.size(), recent_.size());
    std::shift_left(recent_.begin(), recent_.end(), static_cast<std::ptrdiff_t>(fresh));
    std::copy(values.end() - fresh, values.end(), recent_.end() - fresh);
}

/// Positions count from the start of `recent_`. A short signal is mirrored again and again.
void PaddedSignal::queue_reflection(std::int64_t from, std::int64_t to) {
    const auto last = static_cast<std::int64_t>(recent_.size() / step_) - 1;
    const std::int64_t repeats = framing_.padding == Padding::symmetric ? 1 : 0;
    const std::int64_t period = std::max<std::int64_t>(2 * (last + repeats), 1);
    for (std::int64_t position = from; position < to; ++position) {
        const std::int64_t phase = (position % period + period) % period;
        const std::int64_t index = phase <= last ? phase : period - repeats - phase;
        const std::byte* const sample = recent_.data() + index * step_;
        queued_.insert(queued_.end(), sample, sample + step_);
    }
}

void PaddedSignal::queue_end() {
    const std::uint64_t margin = framing_.padding_after(samples_);
    if (framing_.mirrors()) {
        const auto end = static_cast<std::int64_t>(recent_.size() / step_);
        queue_reflection(end, end + static_cast<std::int64_t>(margin));
    } else {
        zeros_ = margin * step_;
    }
}

}  // namespace fftpipe
