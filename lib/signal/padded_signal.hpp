#pragma once

#include <vector>

#include "core/framing.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// A source with a framing's padding before and after it, as `numpy.pad` makes it.
class PaddedSignal {
public:
    PaddedSignal(Source& source, const Framing& framing);

    /// As `Source::read`.
    std::size_t read(std::span<std::byte> buffer);
    /// Where the source's length is known, this is true as soon as the last step has been read.
    bool ended() const { return source_ended_ && zeros_ == 0 && queued_.empty(); }
    /// Read from the source so far.
    std::uint64_t samples() const { return samples_; }

private:
    std::size_t read_source(std::span<std::byte> buffer);
    void start_reflection();
    void remember(std::span<const std::byte> values);
    void queue_reflection(std::int64_t from, std::int64_t to);
    void queue_end();

    Source& source_;
    const Framing framing_;
    const std::size_t step_;
    std::uint64_t samples_ = 0;
    bool source_ended_ = false;
    /// Bytes of padding that come next: zeros, or else `queued_`.
    std::uint64_t zeros_ = 0;
    std::vector<std::byte> queued_;
    /// The latest samples, as many as a reflection needs.
    std::vector<std::byte> recent_;
};

}  // namespace fftpipe
