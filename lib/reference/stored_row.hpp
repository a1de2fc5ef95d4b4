#pragma once

#include <complex>

#include "reference/numbers.hpp"

namespace fftpipe::reference {

using Real = long double;
using Complex = std::complex<Real>;

/// Complex value `index` of a buffer. The block layout splits each `width` values into their two parts.
Complex complex_at(const Numbers& numbers, Layout layout, std::uint64_t width, std::uint64_t index);

/// One row of the input by its values, with any padding as zeros.
class StoredRow {
public:
    StoredRow(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input,
              std::uint64_t frame, std::uint32_t channel);
    /// The row's partner, for cross spectra.
    static StoredRow partner(const FftProblem& problem, Rows rows, std::span<const std::byte> input,
                             std::uint64_t frame, std::uint32_t channel);

    Complex operator[](std::uint64_t index) const;
    const Numbers& numbers() const { return numbers_; }

private:
    const FftProblem& problem_;
    Numbers numbers_;
    std::uint64_t signal_begin_ = 0;
    std::uint64_t signal_end_ = UINT64_MAX;
};

}  // namespace fftpipe::reference
