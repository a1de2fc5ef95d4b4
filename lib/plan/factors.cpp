#include "plan/factors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// Adds to `found` each way to complete `prefix` to `passes` falling radices, whose product gains `rest`.
void extend(Radices& prefix, std::uint32_t rest, std::uint32_t largest, std::size_t passes,
            std::vector<Radices>& found) {
    if (prefix.size() == passes) {
        if (rest == 1) found.push_back(prefix);
        return;
    }
    const auto left = static_cast<double>(passes - prefix.size());
    for (std::uint32_t radix = std::min(largest, rest); radix > 1 && std::pow(radix, left) >= rest; --radix) {
        if (rest % radix != 0) continue;
        prefix.push_back(radix);
        extend(prefix, rest / radix, radix, passes, found);
        prefix.pop_back();
    }
}

/// `count` rising factors that `fits` accepts, with the last as small as it can be. Empty if there are none.
Radices exactly(std::uint64_t length, unsigned count, std::uint32_t largest,
                const std::function<bool(std::uint32_t)>& fits) {
    if (count == 1) {
        const auto only = static_cast<std::uint32_t>(length);
        return length <= largest && fits(only) ? Radices{only} : Radices{};
    }
    const auto even = static_cast<std::uint32_t>(std::ceil(std::pow(length, 1.0 / count) - 1e-9));
    for (std::uint32_t factor = even; factor <= largest && factor < length; ++factor) {
        if (length % factor != 0 || !fits(factor)) continue;
        Radices factors = exactly(length / factor, count - 1, factor, fits);
        if (factors.empty()) continue;
        factors.push_back(factor);
        return factors;
    }
    return {};
}

/// As many factors as `even` has, the first a multiple of `alignment`, and the largest not much larger.
Radices starting_aligned(std::uint64_t length, const Radices& even, std::uint32_t alignment,
                         std::uint32_t largest, const std::function<bool(std::uint32_t)>& fits) {
    Radices best;
    largest = std::min(largest, even.back() * 3 / 2);
    for (std::uint32_t first = alignment; first <= largest; first += alignment) {
        if (length % first != 0) continue;
        Radices factors = exactly(length / first, even.size() - 1, largest, fits);
        if (factors.empty() || !fits(first)) continue;
        factors.insert(factors.begin(), first);
        largest = std::ranges::max(factors) - 1;
        best = std::move(factors);
    }
    return best;
}

}  // namespace

bool is_smooth(std::uint64_t length, std::uint32_t largest_prime) {
    for (std::uint32_t factor = 2; factor <= largest_prime; ++factor) {
        while (length % factor == 0) length /= factor;
    }
    return length == 1;
}

std::vector<Radices> factorizations(std::uint32_t length, std::uint32_t largest) {
    if (length == 1) return {{1}};
    std::vector<Radices> found;
    Radices prefix;
    std::size_t passes = 1;
    for (; found.empty() && passes < 32; ++passes) extend(prefix, length, largest, passes, found);
    extend(prefix, length, largest, passes, found);
    return found;
}

double butterfly_cost(std::uint32_t radix) {
    if (radix == 2 || radix == 4) return radix;
    for (const std::uint32_t a : {4, 2, 3, 5}) {
        if (radix == a || radix % a != 0) continue;
        const std::uint32_t b = radix / a;
        const double twiddles = std::gcd(a, b) == 1 ? 0 : 4.0 * (a - 1) * (b - 1) / radix;
        return butterfly_cost(a) + butterfly_cost(b) + twiddles;
    }
    const double pairs = (radix - 1) / 2.0;
    return (10 + 4 * pairs) * pairs / radix;
}

Radices balanced_factors(std::uint64_t length, unsigned fewest, std::uint32_t largest,
                         const std::function<bool(std::uint32_t)>& fits) {
    for (unsigned count = fewest; std::cmp_less_equal(count, std::bit_width(length)); ++count) {
        Radices even = exactly(length, count, largest, fits);
        if (even.empty()) continue;
        for (std::uint32_t alignment = std::gcd(length, 16U); count > 1 && alignment > 1; alignment /= 2) {
            Radices aligned = starting_aligned(length, even, alignment, largest, fits);
            if (!aligned.empty()) return aligned;
        }
        return even;
    }
    return {};
}

std::uint64_t bluestein_length(std::uint64_t least, bool power_of_two) {
    std::uint64_t best = std::bit_ceil(least);
    if (power_of_two) return best;
    auto best_cost = static_cast<double>(best);
    for (const std::uint64_t odd : {3, 5, 7, 9, 25}) {
        const std::uint64_t length = odd * std::bit_ceil(ceil_div(least, odd));
        const double cost = static_cast<double>(length) * (odd <= 5 ? 1.15 : 1.22);
        if (cost >= best_cost) continue;
        best = length;
        best_cost = cost;
    }
    return best;
}

}  // namespace fftpipe
