// The store stage by its definition.
#pragma once

#include "reference/dft.hpp"

namespace fftpipe::reference {

/// An exact output value.
struct Expected {
    Complex value;
    /// How much an error here counts. A phase is worth its bin's magnitude, and an overlap-added sample the
    /// windows that cover it: where those vanish, no arithmetic gets the value right.
    Real weight = 1;
};

/// The output of a problem, as `frames()` frames of `width(frame)` values for each channel.
/// A frame of an overlap-add is one hop of samples, and that of a filter the samples of one block.
class ExactOutput {
public:
    ExactOutput(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input);

    std::uint64_t frames() const;
    std::uint64_t width(std::uint64_t frame) const;
    /// Where a value lies in the output buffer, a complex one counted as one.
    std::uint64_t index_of(std::uint64_t frame, std::uint32_t channel, std::uint64_t position) const;
    /// Roughly the terms that one value costs.
    std::uint64_t terms() const;

    std::vector<Expected> values(std::uint64_t frame, std::uint32_t channel,
                                 const std::vector<std::uint64_t>& positions) const;

private:
    std::uint64_t pool() const;
    std::uint64_t added_samples() const;
    Expected stored(const RowDft& row, std::uint64_t position) const;
    Expected cross_spectrum(const RowDft& row, const RowDft& partner, std::uint64_t position) const;
    std::vector<Expected> filtered(const Filter& filter, std::uint64_t frame, std::uint32_t channel,
                                   const std::vector<std::uint64_t>& positions) const;
    std::vector<Expected> pooled(std::uint64_t frame, std::uint32_t channel,
                                 const std::vector<std::uint64_t>& positions) const;
    std::vector<Expected> overlap_added(std::uint64_t frame, std::uint32_t channel,
                                        const std::vector<std::uint64_t>& positions) const;

    const FftProblem& problem_;
    Rows rows_;
    std::span<const std::byte> input_;
    std::uint64_t row_size_;
};

}  // namespace fftpipe::reference
