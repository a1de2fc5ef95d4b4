// A level is a power's floating-point exponent and first six fraction bits. It rises with the power in steps
// of under 0.07 dB, so a picture needs no logarithm a pixel, and a quarter of the memory of doubles.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace fftpipe::render {

using Level = std::uint16_t;

constexpr int levels_per_octave = 64;
/// The level of a power of 1. Level 0 stands for no power at all.
constexpr int unit_level = 512 * levels_per_octave;

/// `power` is not negative.
inline Level level_of(double power) {
    const auto bits = static_cast<int>(std::bit_cast<std::uint64_t>(power) >> 46);
    return static_cast<Level>(std::clamp(bits - 1023 * levels_per_octave + unit_level, 0, 0xffff));
}

/// The same in 32-bit lanes, which vectorise. Subnormal powers count as none.
inline Level level_of(float power) {
    const int bits = std::bit_cast<int>(power) >> 17;
    return static_cast<Level>(bits < levels_per_octave ? 0 : bits - 127 * levels_per_octave + unit_level);
}

inline Level level_of_decibels(double decibels) {
    return level_of(std::pow(10.0, decibels / 10));
}

inline double decibels_of(Level level) {
    const double fraction = (level % levels_per_octave + 0.5) / levels_per_octave;
    return 10 *
           std::log10(std::ldexp(1 + fraction, level / levels_per_octave - unit_level / levels_per_octave));
}

}  // namespace fftpipe::render
