#pragma once

#include <cstdint>
#include <utility>

#include "io/source.hpp"

namespace fftpipe {

/// Keeps the promises that all sources make: the final size, and an error for an input with no values.
class CountedSource : public Source {
public:
    const SourceInfo& info() const final { return info_; }
    std::size_t read(std::span<std::byte> buffer) final;
    std::uint64_t skip(std::uint64_t steps) final;

protected:
    explicit CountedSource(SourceInfo info) : info_(std::move(info)) {}

    /// As `read`. `buffer` holds a whole number of steps, and this is not called again after the end.
    virtual std::size_t produce(std::span<std::byte> buffer) = 0;
    /// As `skip`.
    virtual std::uint64_t pass_over(std::uint64_t /*steps*/) { return 0; }

    SourceInfo& mutable_info() { return info_; }
    /// The steps that earlier calls of `produce` gave.
    std::uint64_t steps_done() const { return steps_done_; }
    /// Counts from 0 again, as a `FormatChange` requires.
    void restart() { steps_done_ = 0; }
    /// Throws if what `produce` is about to return holds NaN or infinity.
    void require_finite(std::span<const std::byte> values) const;

private:
    SourceInfo info_;
    std::uint64_t steps_done_ = 0;
    bool ended_ = false;
};

}  // namespace fftpipe
