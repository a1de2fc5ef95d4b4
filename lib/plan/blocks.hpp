// How overlap-save cuts a signal into blocks. They depend on the filter alone, so that neither the device nor
// the signal's length has to be known.
#pragma once

#include "fftpipe/problem.hpp"

namespace fftpipe {

constexpr std::uint64_t max_taps = std::uint64_t{1} << 24;

/// Sets the axis of a problem that has its `filter` and its `load.complex`. A block is then `input_size`
/// samples long. For np.convolve(x, taps), put `length() - 1` zeros before x, and after it as many as the
/// last block needs.
void choose_blocks(FftProblem& problem);
/// The same with transforms of `length`, which is smooth, and at least the taps plus the decimation less 1.
void choose_blocks(FftProblem& problem, std::uint64_t length);

/// The samples from a block to the next, which is `Rows::hop`. It is a multiple of the decimation.
std::uint64_t block_hop(const FftProblem& problem);

/// Both the signal and the taps are real. One complex transform then filters both halves of a block: the
/// first as its real parts, and the second as its imaginary parts.
inline bool filters_reals(const FftProblem& problem) {
    return problem.filter && !problem.filter->complex && !problem.load.complex;
}

}  // namespace fftpipe
