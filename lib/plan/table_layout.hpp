// How a table's values lie in memory. Each run of them is followed by TABLE_PADDING zeros.
#pragma once

#include <algorithm>
#include <complex>
#include <type_traits>

#include "core/thread_pool.hpp"
#include "plan/tables.hpp"

namespace fftpipe {

/// The precision in which values are computed, before they are rounded to `Real`.
template <typename Real>
using Wider = std::conditional_t<std::is_same_v<Real, float>, double, long double>;

template <typename Stored, typename Given>
Table real_table(Table::Identity identity, std::vector<Given> values) {
    const std::size_t bytes = (values.size() + TABLE_PADDING) * sizeof(Stored);
    return {std::move(identity), bytes, [values = std::move(values)](std::span<std::byte> memory) {
                Stored* end =
                    std::copy(values.begin(), values.end(), reinterpret_cast<Stored*>(memory.data()));
                std::fill_n(end, TABLE_PADDING, 0);
            }};
}

/// Appends a value to a complex table. Copies share their place in it.
template <typename Real>
struct Put {
    Real** next;
    std::size_t imaginary;  ///< from a real part to its imaginary part
    std::size_t step;       ///< and to the next real part
    Wider<Real> scale = 1;

    void operator()(std::complex<Wider<Real>> value) const {
        (*next)[0] = static_cast<Real>(value.real() * scale);
        (*next)[imaginary] = static_cast<Real>(value.imag() * scale);
        *next += step;
    }

    /// Appends `count` values on all cores. `generate(put, first, end)` puts a range of them.
    template <typename Generate>
    void ranges(std::uint64_t count, const Generate& generate) const {
        parallel_for(count, 1 << 15, [&](std::uint64_t first, std::uint64_t end) {
            Real* own = *next + first * step;
            generate(Put{&own, imaginary, step, scale}, first, end);
        });
        *next += count * step;
    }

    void zeros(std::uint64_t count) const {
        ranges(count, [](Put put, std::uint64_t first, std::uint64_t end) {
            for (; first < end; ++first) put({});
        });
    }
};

/// `generate(put)` calls `put(value)` for each of the `size` values in turn. They go straight into the
/// device's memory, since some tables are as long as the signal. A `planar` table has all real parts first.
template <typename Real, typename Generate>
Table complex_table(Table::Identity identity, std::uint64_t size, bool planar, Generate generate) {
    identity.sizes.push_back(planar);
    return {std::move(identity), 2 * (size + TABLE_PADDING) * sizeof(Real), [=](std::span<std::byte> memory) {
                Real* next = reinterpret_cast<Real*>(memory.data());
                const Put<Real> put{&next, planar ? size + TABLE_PADDING : 1, planar ? 1U : 2U};
                generate(put);
                put.zeros(TABLE_PADDING);
            }};
}

}  // namespace fftpipe
