#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace fftpipe {

/// The orthonormal DCT-II of a frame's levels.
struct Cepstrum {
    /// With none, there is no such step.
    std::uint32_t coefficients = 0;
    /// The floor of the levels, where the recipe has no other.
    std::optional<double> top_db;
    /// If not 0, coefficient k is multiplied by 1 + lifter / 2 * sin(pi * k / lifter).
    double lifter = 0;
    /// Coefficient 0 is the logarithm of the frame's energy.
    bool energy = false;
};

/// With a row for each of `bands` levels, and then one for the energy if that is taken.
std::vector<double> cepstrum_matrix(const Cepstrum& cepstrum, std::size_t bands);

}  // namespace fftpipe
