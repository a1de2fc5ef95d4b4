#include "io/values/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "inputs.hpp"

namespace fftpipe::test {
namespace {

template <typename To>
std::vector<To> converted(const std::string& bytes, const NumberFormat& format, Scalar scalar) {
    std::vector<To> numbers(bytes.size() / format.bytes);
    convert_numbers(std::as_bytes(std::span(bytes)), format, reinterpret_cast<std::byte*>(numbers.data()),
                    scalar);
    return numbers;
}

TEST_CASE("integers of every size, sign and byte order keep their value") {
    std::mt19937_64 random(1);
    for (std::size_t bytes = 1; bytes <= 8; ++bytes) {
        for (const int variant : {0, 1, 2, 3}) {
            const bool is_signed = variant % 2 == 0;
            const NumberFormat format{is_signed ? NumberKind::signed_integer : NumberKind::unsigned_integer,
                                      bytes, variant >= 2};
            std::string stored;
            std::vector<double> expected;
            for (int i = 0; i < 5000; ++i) {
                const std::uint64_t bits = random();
                const std::size_t shift = 64 - 8 * bytes;
                expected.push_back(is_signed ? static_cast<double>(static_cast<std::int64_t>(bits) >> shift)
                                             : static_cast<double>(bits >> shift));
                stored += integer_bytes(bits >> shift, bytes);
                if (format.big_endian)
                    std::reverse(stored.end() - static_cast<std::ptrdiff_t>(bytes), stored.end());
            }
            CHECK(converted<double>(stored, format, Scalar::f64) == expected);
        }
    }
}

TEST_CASE("every finite half has its value, and floats round to the nearest, ties to even") {
    std::vector<std::uint16_t> halves(0x7C00);
    std::iota(halves.begin(), halves.end(), 0);
    std::vector<float> values;
    std::vector<float> ties;
    std::vector<std::uint16_t> rounded;
    for (const int bits : halves) {
        const int exponent = std::max(bits >> 10, 1) - 25;
        const auto steps = static_cast<float>(bits < 1024 ? bits : 1024 + bits % 1024);
        values.push_back(std::ldexp(steps, exponent));
        ties.push_back(-std::ldexp(steps + 0.5F, exponent));
        rounded.push_back(0x8000 | (bits + bits % 2));
    }
    CHECK(converted<float>(bytes_of(halves), format_of(Scalar::f16), Scalar::f32) == values);
    CHECK(converted<std::uint16_t>(bytes_of(values), format_of(Scalar::f32), Scalar::f16) == halves);
    CHECK(converted<std::uint16_t>(bytes_of(ties), format_of(Scalar::f32), Scalar::f16) == rounded);
}

TEST_CASE("s16 is rounded and clamped") {
    const std::vector<double> values{0.5, -1, 1, -7, 1e300, 1.4 / 32768, -1.6 / 32768};
    CHECK(converted<std::int16_t>(bytes_of(values), format_of(Scalar::f64), Scalar::s16) ==
          std::vector<std::int16_t>{16384, -32768, 32767, -32768, 32767, 1, -2});
}

TEST_CASE("the first NaN or infinity is found in every precision") {
    for (const Scalar scalar : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        for (const double bad : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
            std::vector<double> values(100, -65504);
            values[61] = values[80] = bad;
            std::vector<std::byte> stored(values.size() * size_of(scalar));
            convert_numbers(std::as_bytes(std::span(values)), Scalar::f64, stored.data(), scalar);
            CHECK(find_non_finite(stored, scalar) == 61);
            CHECK_FALSE(find_non_finite(std::span(stored).first(61 * size_of(scalar)), scalar));
        }
    }
}

}  // namespace
}  // namespace fftpipe::test
