#pragma once

#include <bit>
#include <complex>
#include <cstdint>
#include <vector>

namespace fftpipe {

/// exp(-2 pi i k / n), exact on the axes and symmetric about them.
std::complex<long double> unit_root(std::uint64_t k, std::uint64_t n);

/// Many roots of one order, each as a product from two short tables. `Wide` has bits to spare for that.
template <typename Wide>
class UnitRoots {
public:
    explicit UnitRoots(std::uint64_t n) : bits_(std::bit_width(n) / 2) {
        for (std::uint64_t k = 0; k >> bits_ == 0; ++k) fine_.emplace_back(unit_root(k, n));
        for (std::uint64_t k = 0; k < n; k += fine_.size()) coarse_.emplace_back(unit_root(k, n));
    }

    /// `k` is below the order.
    std::complex<Wide> operator()(std::uint64_t k) const {
        const std::complex<Wide> a = coarse_[k >> bits_];
        const std::complex<Wide> b = fine_[k & (fine_.size() - 1)];
        // By hand, since the operator calls a library to handle infinities.
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    }

private:
    unsigned bits_;
    std::vector<std::complex<Wide>> fine_;
    std::vector<std::complex<Wide>> coarse_;
};

}  // namespace fftpipe
