// Rows that are zero but for a few impulses. A value of their DFT costs a term an impulse, however long they
// are.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>

#include "reference/dft.hpp"

namespace fftpipe::reference {

/// Whether the rows are long, and impulses scattered over one reach all of its results.
bool suits_impulses(const FftProblem& problem);

/// Writes dense rows of seeded impulses. They come in opposite pairs, so that each row's mean is 0.
void fill_with_impulses(const FftProblem& problem, std::span<std::byte> input);

/// The impulses of a row by their index, after the mean, the pre-emphasis and the window. Nothing, if the row
/// is not such a row.
std::optional<std::map<std::uint64_t, Complex>> loaded_impulses(const FftProblem& problem,
                                                                const Numbers& row);

}  // namespace fftpipe::reference
