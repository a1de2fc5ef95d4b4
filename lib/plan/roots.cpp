#include "plan/roots.hpp"

#include <cmath>
#include <numbers>

namespace fftpipe {

std::complex<long double> unit_root(std::uint64_t k, std::uint64_t n) {
    // The nearest quarter turn is split off in integers, so the angle that is left is small and exact.
    const std::uint64_t quarters = (4 * k + n / 2) / n;
    const auto rest = static_cast<std::int64_t>(4 * k - quarters * n);
    const long double angle = std::numbers::pi_v<long double> / 2 * rest / n;
    std::complex<long double> root(std::cos(angle), -std::sin(angle));
    for (std::uint64_t turn = 0; turn < quarters % 4; ++turn) root = {root.imag(), -root.real()};
    return root;
}

}  // namespace fftpipe
