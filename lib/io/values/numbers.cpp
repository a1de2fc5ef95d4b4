#include "io/values/numbers.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "core/thread_pool.hpp"

namespace fftpipe {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Half {
    std::uint16_t bits;
};

template <typename Number>
Number load_number(const std::byte* numbers, std::size_t index) {
    Number number;
    std::memcpy(&number, numbers + index * sizeof number, sizeof number);
    return number;
}

// Both half conversions select with masks, since a branch would keep their loops from vectorising.
constexpr std::uint32_t mask_if(bool condition) {
    return -static_cast<std::uint32_t>(condition);
}

float half_to_float(Half half) {
    const std::uint32_t magnitude = half.bits & 0x7FFFU;
    // The product corrects the exponent's bias, and normalises subnormals.
    const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude << 13) * 0x1p112F);
    const std::uint32_t sign = (half.bits & 0x8000U) << 16;
    return std::bit_cast<float>(sign | finite | (mask_if(magnitude >= 0x7C00) & 0x7F800000));
}

Half float_to_half(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto magnitude = static_cast<std::int32_t>(bits & 0x7FFFFFFF);
    // Floats just above 0.5 are as far apart as subnormal halves, so the sum does the rounding.
    const std::uint32_t subnormal = std::bit_cast<std::uint32_t>(std::fabs(value) + 0.5F) - 0x3F000000;
    const std::int32_t normal = (magnitude - 0x38000000 + 0xFFF + ((magnitude >> 13) & 1)) >> 13;
    const std::uint32_t tiny = mask_if(magnitude < 0x38800000);
    const std::uint32_t not_a_number = mask_if(magnitude > 0x7F800000) & 0x200;
    const std::uint32_t rounded = (tiny & subnormal) | (~tiny & std::min(normal, 0x7C00));
    return {static_cast<std::uint16_t>(((bits >> 16) & 0x8000) | rounded | not_a_number)};
}

template <typename To, typename Real>
To narrowed(Real value) {
    if constexpr (std::is_same_v<To, Half>) {
        return float_to_half(static_cast<float>(value));
    } else if constexpr (std::is_same_v<To, std::int16_t>) {
        // Adding and removing this rounds to an integer.
        constexpr Real shifter = std::is_same_v<Real, float> ? 0x1.8p23 : 0x1.8p52;
        const Real rounded = (value * 32768 + shifter) - shifter;
        return static_cast<To>(std::min<Real>(std::max<Real>(-32768, rounded), 32767));
    } else {
        return static_cast<To>(value);
    }
}

template <typename From, typename To>
void convert_typed(std::span<const std::byte> from, const NumberFormat& format, std::byte* __restrict to) {
    constexpr bool fits_float = sizeof(From) <= 2 || std::is_same_v<From, float>;
    using Real = std::conditional_t<fits_float && !std::is_same_v<To, double>, float, double>;
    const auto offset = static_cast<Real>(format.offset);
    const auto factor = static_cast<Real>(format.factor);
    const std::size_t count = from.size() / sizeof(From);
    if constexpr (sizeof(From) == 1 && std::is_same_v<To, std::int16_t>) {
        // Bytes at full scale need no rounding, and integers take a quarter of the time.
        if (const auto zero = static_cast<int>(256 * format.offset); format.factor == 1.0 / 128) {
            for (std::size_t i = 0; i < count; ++i) {
                const auto result = static_cast<To>(256 * load_number<From>(from.data(), i) - zero);
                std::memcpy(to + i * sizeof result, &result, sizeof result);
            }
            return;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        Real stored;
        if constexpr (std::is_same_v<From, Half>) {
            stored = half_to_float(load_number<Half>(from.data(), i));
        } else {
            stored = static_cast<Real>(load_number<From>(from.data(), i));
        }
        const To result = narrowed<To>((stored - offset) * factor);
        std::memcpy(to + i * sizeof result, &result, sizeof result);
    }
}

template <typename From>
void convert_from(std::span<const std::byte> from, const NumberFormat& format, std::byte* to, Scalar scalar) {
    if (scalar == Scalar::s16) return convert_typed<From, std::int16_t>(from, format, to);
    if (scalar == Scalar::f16) return convert_typed<From, Half>(from, format, to);
    if (scalar == Scalar::f32) return convert_typed<From, float>(from, format, to);
    convert_typed<From, double>(from, format, to);
}

template <typename Signed>
auto integer_converter(NumberKind kind) {
    return kind == NumberKind::signed_integer ? convert_from<Signed>
                                              : convert_from<std::make_unsigned_t<Signed>>;
}

auto native_converter(const NumberFormat& format) {
    if (format.kind == NumberKind::floating) {
        if (format.bytes == 2) return &convert_from<Half>;
        if (format.bytes == 4) return &convert_from<float>;
        return format.bytes == 8 ? convert_from<double> : convert_from<long double>;
    }
    if (format.bytes == 1) return integer_converter<std::int8_t>(format.kind);
    if (format.bytes == 2) return integer_converter<std::int16_t>(format.kind);
    return format.bytes == 4 ? integer_converter<std::int32_t>(format.kind)
                             : integer_converter<std::int64_t>(format.kind);
}

/// Copies numbers of `bytes` bytes into the high end of little-endian ones of `width` bytes.
[[gnu::always_inline]] inline void repack(std::span<const std::byte> from, std::size_t bytes, bool big_endian,
                                          std::size_t width, std::byte* __restrict to) {
    for (std::size_t i = 0; i < from.size() / bytes; ++i) {
        for (std::size_t b = 0; b < width - bytes; ++b) to[i * width + b] = {};
        for (std::size_t b = 0; b < bytes; ++b) {
            to[i * width + width - bytes + b] = from[i * bytes + (big_endian ? bytes - 1 - b : b)];
        }
    }
}

/// For the other byte order, and for integers of 3, 5, 6 and 7 bytes.
void convert_repacked(std::span<const std::byte> from, const NumberFormat& format, std::byte* to,
                      Scalar scalar) {
    const std::size_t width = std::bit_ceil(format.bytes);
    const double growth = std::ldexp(1.0, static_cast<int>(8 * (width - format.bytes)));
    const NumberFormat native{format.kind, width, false, format.offset * growth, format.factor / growth};
    std::array<std::byte, 16384> block;
    while (from.size() >= format.bytes) {
        const std::size_t count = std::min(block.size() / width, from.size() / format.bytes);
        const auto part = from.first(count * format.bytes);
        if (format.bytes == 3 && !format.big_endian) {
            repack(part, 3, false, 4, block.data());  // 24-bit WAV deserves its own unrolled loop
        } else {
            repack(part, format.bytes, format.big_endian, width, block.data());
        }
        native_converter(native)(std::span(block).first(count * width), native, to, scalar);
        from = from.subspan(part.size());
        to += count * size_of(scalar);
    }
}

template <typename Bits>
std::optional<std::size_t> find_full_exponent(std::span<const std::byte> numbers, Bits exponent) {
    const std::size_t count = numbers.size() / sizeof(Bits);
    // Only a full exponent carries into the sign bit when 1 is added to it.
    const auto carry_of = [&](std::size_t i) {
        return static_cast<Bits>((load_number<Bits>(numbers.data(), i) & exponent) + (exponent & -exponent));
    };
    constexpr int sign_bit = 8 * sizeof(Bits) - 1;
    std::atomic<bool> found = false;
    for_each_block(count, sizeof(Bits), [&](std::uint64_t first, std::uint64_t end) {
        // Several vectors of them, since each step would otherwise wait for the one before.
        std::array<Bits, 64 / sizeof(Bits)> carries{};
        for (; first + carries.size() <= end; first += carries.size()) {
            for (std::size_t i = 0; i < carries.size(); ++i) carries[i] |= carry_of(first + i);
        }
        for (; first < end; ++first) carries[0] |= carry_of(first);
        if (std::ranges::max(carries) >> sign_bit != 0) found = true;
    });
    if (!found) return std::nullopt;
    std::size_t first = 0;
    while (carry_of(first) >> sign_bit == 0) ++first;
    return first;
}

}  // namespace

NumberFormat format_of(Scalar scalar) {
    const NumberKind integers =
        scalar == Scalar::u8 ? NumberKind::unsigned_integer : NumberKind::signed_integer;
    return at_full_scale({is_integer(scalar) ? integers : NumberKind::floating, size_of(scalar)});
}

NumberFormat at_full_scale(NumberFormat format) {
    if (format.kind == NumberKind::floating) return format;
    const double half_range = std::ldexp(1.0, static_cast<int>(8 * format.bytes - 1));
    format.offset = format.kind == NumberKind::unsigned_integer ? half_range : 0;
    format.factor = 1 / half_range;
    return format;
}

Scalar scalar_for(const NumberFormat& format, bool f64) {
    if (format.kind == NumberKind::floating) {
        return format.bytes == 2 ? Scalar::f16 : format.bytes == 4 ? Scalar::f32 : Scalar::f64;
    }
    if (format.bytes <= 2 && format.factor < 1) return Scalar::s16;
    return format.bytes > 3 && f64 ? Scalar::f64 : Scalar::f32;
}

void convert_numbers(std::span<const std::byte> from, const NumberFormat& format, std::byte* to,
                     Scalar scalar) {
    const bool same = format == format_of(scalar);
    const auto convert =
        format.big_endian || !std::has_single_bit(format.bytes) ? convert_repacked : native_converter(format);
    for_each_block(from.size() / format.bytes, format.bytes, [&](std::uint64_t first, std::uint64_t end) {
        const auto part = from.subspan(first * format.bytes, (end - first) * format.bytes);
        std::byte* const result = to + first * size_of(scalar);
        if (same) {
            std::copy(part.begin(), part.end(), result);
        } else {
            convert(part, format, result, scalar);
        }
    });
}

std::span<const std::byte> numbers_as(std::span<const std::byte> numbers, Scalar from, Scalar scalar,
                                      Scratch& memory) {
    if (from == scalar) return numbers;
    const std::span<std::byte> result = memory.take(numbers.size() / size_of(from) * size_of(scalar));
    convert_numbers(numbers, from, result.data(), scalar);
    return result;
}

std::optional<std::size_t> find_non_finite(std::span<const std::byte> numbers, Scalar scalar) {
    if (scalar == Scalar::f16) return find_full_exponent<std::uint16_t>(numbers, 0x7C00);
    if (scalar == Scalar::f32) return find_full_exponent<std::uint32_t>(numbers, 0x7F800000);
    if (scalar == Scalar::f64) return find_full_exponent<std::uint64_t>(numbers, 0x7FF0000000000000);
    return std::nullopt;
}

}  // namespace fftpipe
