// Conversions between the ways that files and buffers store real numbers. A complex value is two of them.
// Long runs are handled on all cores.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/scratch.hpp"
#include "fftpipe/problem.hpp"

namespace fftpipe {

enum class NumberKind { signed_integer, unsigned_integer, floating };

struct NumberFormat {
    NumberKind kind = NumberKind::floating;
    /// Integers have 1 to 8 bytes. Floats have 2, 4, 8 or `sizeof(long double)`.
    std::size_t bytes = 4;
    bool big_endian = false;
    /// A stored x stands for (x - offset) * factor.
    double offset = 0;
    double factor = 1;

    bool operator==(const NumberFormat&) const = default;
};

constexpr bool is_integer(Scalar scalar) {
    return scalar == Scalar::s16 || size_of(scalar) == 1;
}

NumberFormat format_of(Scalar scalar);

/// `format` with the range of its integers mapped to [-1, 1). Floats stay as they are.
NumberFormat at_full_scale(NumberFormat format);

/// What a source delivers such numbers as: the smallest scalar that holds them exactly, except that integers
/// of over 24 bits become f32 unless the result is to be `f64`.
Scalar scalar_for(const NumberFormat& format, bool f64);

/// Converts all of `from`, rounding to nearest. A float that overflows becomes infinite, and s16 is clamped.
/// The two may not overlap, and need no alignment.
void convert_numbers(std::span<const std::byte> from, const NumberFormat& format, std::byte* to,
                     Scalar scalar);

inline void convert_numbers(std::span<const std::byte> from, Scalar from_scalar, std::byte* to,
                            Scalar scalar) {
    convert_numbers(from, format_of(from_scalar), to, scalar);
}

/// `numbers` themselves if they are `scalar` already, and else their conversion in `memory`.
std::span<const std::byte> numbers_as(std::span<const std::byte> numbers, Scalar from, Scalar scalar,
                                      Scratch& memory);

/// The index of the first number that is NaN or infinite.
std::optional<std::size_t> find_non_finite(std::span<const std::byte> numbers, Scalar scalar);

}  // namespace fftpipe
