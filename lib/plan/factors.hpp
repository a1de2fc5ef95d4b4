// Ways to write a length as a product.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace fftpipe {

using Radices = std::vector<std::uint32_t>;

/// Whether it has no larger prime factor. Every schedule has butterflies for those up to 13.
bool is_smooth(std::uint64_t length, std::uint32_t largest_prime = 13);

/// The ways to write a smooth length as falling radices of at most `largest`, in close to the fewest passes.
std::vector<Radices> factorizations(std::uint32_t length, std::uint32_t largest);

/// Arithmetic instructions a point in a butterfly.
double butterfly_cost(std::uint32_t radix);

/// The fewest factors, at least `fewest`, that `fits` accepts, as equal as they can be. Empty if there are
/// none. The first is the span of the later passes, so it gets the factors of 2 that align their accesses.
Radices balanced_factors(std::uint64_t length, unsigned fewest, std::uint32_t largest,
                         const std::function<bool(std::uint32_t)>& fits);

/// The cheapest smooth length from `least` on, for the convolution of Bluestein's algorithm.
std::uint64_t bluestein_length(std::uint64_t least, bool power_of_two);

}  // namespace fftpipe
