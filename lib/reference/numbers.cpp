#include "reference/numbers.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "plan/shape.hpp"

namespace fftpipe::reference {
namespace {

template <typename Stored>
Stored stored_at(std::span<const std::byte> bytes, std::uint64_t index) {
    Stored number;
    std::memcpy(&number, bytes.data() + index * sizeof number, sizeof number);
    return number;
}

double value_of_half(std::uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double sign = bits >> 15 != 0 ? -1 : 1;
    if (exponent == 31) return fraction == 0 ? sign * HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return sign * (exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25));
}

/// The top bits as a signed fraction. Keeping no more than the type holds makes the conversion exact.
template <typename Real>
Real signed_fraction(std::uint64_t bits) {
    constexpr int digits = std::numeric_limits<Real>::digits;
    return static_cast<Real>(static_cast<std::int64_t>(bits) >> (63 - digits)) /
           Real(std::uint64_t{1} << digits);
}

/// A random sign and fraction, with one of the four exponents below 1.
std::uint16_t small_half(std::uint64_t bits) {
    return static_cast<std::uint16_t>((bits >> 48 & 0x8fff) + (11 << 10));
}

template <typename Convert>
void fill_noise(std::span<std::byte> bytes, std::uint64_t seed, Convert convert) {
    constexpr std::size_t size = sizeof(convert(0));
    for (std::uint64_t index = 0; index < bytes.size() / size; ++index) {
        const auto number = convert(random_bits(seed, index));
        std::memcpy(bytes.data() + index * size, &number, size);
    }
}

}  // namespace

double Numbers::operator[](std::uint64_t index) const {
    if (scalar == Scalar::s16) return stored_at<std::int16_t>(bytes, index) / 32768.0;
    if (scalar == Scalar::s8) return stored_at<std::int8_t>(bytes, index) / 128.0;
    if (scalar == Scalar::u8) return (stored_at<std::uint8_t>(bytes, index) - zero) / 128;
    if (scalar == Scalar::f16) return value_of_half(stored_at<std::uint16_t>(bytes, index));
    return scalar == Scalar::f32 ? stored_at<float>(bytes, index) : stored_at<double>(bytes, index);
}

std::vector<std::byte> random_input(const FftProblem& problem, const Rows& rows, std::uint64_t seed) {
    std::vector<std::byte> input(input_bytes(problem, rows));
    switch (problem.load.scalar) {
        case Scalar::s8:
        case Scalar::u8:
            fill_noise(input, seed, [](std::uint64_t bits) { return static_cast<std::uint8_t>(bits >> 56); });
            break;
        case Scalar::s16:
            fill_noise(input, seed, [](std::uint64_t bits) { return static_cast<std::int16_t>(bits >> 48); });
            break;
        case Scalar::f16:
            fill_noise(input, seed, [](std::uint64_t bits) { return small_half(bits); });
            break;
        case Scalar::f32:
            fill_noise(input, seed, [](std::uint64_t bits) { return signed_fraction<float>(bits); });
            break;
        case Scalar::f64:
            fill_noise(input, seed, [](std::uint64_t bits) { return signed_fraction<double>(bits); });
            break;
    }
    return input;
}

}  // namespace fftpipe::reference
