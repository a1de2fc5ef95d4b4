#include "plan/convolution_tables.hpp"

#include <algorithm>

#include "plan/roots.hpp"
#include "plan/shape.hpp"
#include "plan/table_layout.hpp"

namespace fftpipe {
namespace {

/// exp(-pi i k^2 / n) for k from `first` on. The square is kept modulo 2n in integers, where it is exact.
template <typename Real>
void put_chirp(const UnitRoots<Wider<Real>>& root, std::uint64_t n, std::uint64_t first, std::uint64_t count,
               Put<Real> put) {
    put.ranges(count, [&](Put<Real> part, std::uint64_t from, std::uint64_t to) {
        // (2n - k)^2 is the same modulo 2n, and does not overflow.
        const std::uint64_t least = std::min(first + from, 2 * n - first - from);
        std::uint64_t square = least * least % (2 * n);
        for (std::uint64_t k = first + from; k < first + to; ++k) {
            part(root(square));
            square += 2 * k + 1;
            while (square >= 2 * n) square -= 2 * n;
        }
    });
}

template <typename Real>
Table chirp_values(const Launch& launch) {
    const std::uint64_t n = launch.shape.chirp_size;
    return complex_table<Real>({TableSlot::chirp, {n}}, n, false,
                               [=](auto put) { put_chirp(UnitRoots<Wider<Real>>(2 * n), n, 0, n, put); });
}

/// The filters of any convolution. `generate` puts conj(taps[-k % length]) for each k of each, and a
/// device transforms those. The scale is that of the convolution's inverse transform.
template <typename Real, typename Generate>
Table filter_spectrum(const Launch& launch, std::vector<std::uint64_t> identity, std::uint64_t count,
                      Generate generate) {
    const std::uint64_t length = launch.convolution;
    identity.push_back(length);
    Table table = complex_table<Real>({TableSlot::filter, std::move(identity)}, count * length, false,
                                      [=](Put<Real> put) {
                                          put.scale = Wider<Real>(1) / length;
                                          generate(put);
                                      });
    table.transform_length = length;
    table.transforms = count;
    table.split = launch.split;
    return table;
}

/// Bluestein's taps are conj(chirp), on both sides of 0.
template <typename Real>
Table chirp_filter(const Launch& launch) {
    const std::uint64_t n = launch.shape.chirp_size;
    return filter_spectrum<Real>(launch, {n}, 1, [n, length = launch.convolution](auto put) {
        const UnitRoots<Wider<Real>> root(2 * n);
        const std::uint64_t wrapped = std::min(n - 1, length - n);
        put_chirp(root, n, 0, n, put);
        put.zeros(length - wrapped - n);
        // The chirp has the period 2n, so this is k from -wrapped to -1.
        put_chirp(root, n, 2 * n - wrapped, wrapped, put);
    });
}

/// Each is advanced by its length less 1, which brings the results that do not wrap around to the front.
template <typename Real>
Table fir_filters(const Launch& launch, const Filter& filter) {
    return filter_spectrum<Real>(launch, {}, filter.count, [&filter, &launch](auto put) {
        const std::uint64_t taps = filter.length();
        const std::uint64_t parts = filter.complex ? 2 : 1;
        for (std::uint64_t index = 0; index < filter.count; ++index) {
            for (std::uint64_t k = taps; k-- > 0;) {
                const double* tap = &(*filter.taps)[(index * taps + k) * parts];
                put(std::complex<Wider<Real>>(tap[0], filter.complex ? -tap[1] : 0) *
                    Wider<Real>(launch.scale));
            }
            put.zeros(launch.convolution - taps);
        }
    });
}

}  // namespace

Table chirp_table(const Launch& launch, const FftProblem& problem) {
    return precision_of(problem) == Scalar::f64 ? chirp_values<double>(launch) : chirp_values<float>(launch);
}

Table filter_table(const Launch& launch, const FftProblem& problem) {
    const bool f64 = precision_of(problem) == Scalar::f64;
    if (!problem.filter) return f64 ? chirp_filter<double>(launch) : chirp_filter<float>(launch);
    return f64 ? fir_filters<double>(launch, *problem.filter) : fir_filters<float>(launch, *problem.filter);
}

}  // namespace fftpipe
