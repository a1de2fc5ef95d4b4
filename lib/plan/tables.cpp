#include "plan/tables.hpp"

#include <algorithm>
#include <type_traits>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"
#include "plan/band_layout.hpp"
#include "plan/roots.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

using Sizes = std::vector<std::uint64_t>;

/// Builds the tables of one launch in the precision `Real`.
template <typename Real>
class Tables {
public:
    Tables(const Launch& launch, const FftProblem& problem)
        : launch_(launch), tile_(launch.tile), problem_(problem) {}

    std::array<std::optional<Table>, table_slots> all() const {
        std::array<std::optional<Table>, table_slots> tables;
        const auto at = [&](TableSlot slot) -> std::optional<Table>& {
            return tables[static_cast<std::size_t>(slot)];
        };
        const std::uint64_t points = launch_.shape.points;
        if (tile_.radices.size() > 1) at(TableSlot::twiddles) = twiddles();
        if (tile_.size != 0 && tile_.serial) at(TableSlot::digit_reversal) = digit_reversal();
        if (tile_.lane_radix > 1) at(TableSlot::outer_twiddles) = lane_radix_twiddles();
        if (launch_.kernel == Kernel::folded)
            at(TableSlot::outer_twiddles) = radix2_twiddles(tile_.size, tile_.size);
        if (launch_.has_outer_twiddles()) at(TableSlot::outer_twiddles) = outer_twiddles();
        if (launch_.has_lane_twiddles()) at(TableSlot::lane_twiddles) = lane_twiddles();
        if (launch_.load.windowed) at(TableSlot::window) = window(launch_.shape.input_used, launch_.scale);
        if (launch_.kernel == Kernel::synthesis) at(TableSlot::window) = window(launch_.shape.output_size, 1);
        if (launch_.kernel == Kernel::overlap_add) at(TableSlot::window) = padded_window();
        if (launch_.untangles()) at(TableSlot::real_twiddles) = radix2_twiddles(points, points / 2 + 1);
        if (launch_.load.form == LoadForm::tangled)
            at(TableSlot::real_twiddles) = radix2_twiddles(points, points);
        if (launch_.load.chirp || launch_.store.chirp) at(TableSlot::chirp) = chirp();
        if (launch_.convolves || launch_.load.filter)
            at(TableSlot::filter) = problem_.filter ? fir_filters(*problem_.filter) : chirp_filter();
        if (launch_.store.bands) {
            BandLayout layout = lay_out_bands(problem_.store.bands, launch_.bins, tile_);
            at(TableSlot::band_index) =
                numbers<std::int32_t>({TableSlot::band_index}, std::move(layout.index));
            at(TableSlot::band_weights) = numbers<Real>({TableSlot::band_weights}, std::move(layout.weights));
        }
        return tables;
    }

private:
    using Wide = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
    using Root = std::complex<Wide>;

    template <typename Stored, typename Given>
    static Table numbers(Table::Identity identity, std::vector<Given> values) {
        const std::size_t bytes = (values.size() + TABLE_PADDING) * sizeof(Stored);
        return {std::move(identity), bytes, [values = std::move(values)](std::span<std::byte> memory) {
                    Stored* end =
                        std::copy(values.begin(), values.end(), reinterpret_cast<Stored*>(memory.data()));
                    std::fill_n(end, TABLE_PADDING, 0);
                }};
    }

    /// Appends a value to a complex table.
    struct Put {
        Real** next;
        std::size_t imaginary;
        std::size_t step;
        Wide scale = 1;

        void operator()(Root value) const {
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
    /// device's memory, since some tables are as long as the signal.
    template <typename Generate>
    static Table complex_table(Table::Identity identity, std::uint64_t size, bool planar, Generate generate) {
        identity.sizes.push_back(planar);
        return {std::move(identity), 2 * (size + TABLE_PADDING) * sizeof(Real),
                [=](std::span<std::byte> memory) {
                    Real* next = reinterpret_cast<Real*>(memory.data());
                    const Put put{&next, planar ? size + TABLE_PADDING : 1, planar ? 1U : 2U};
                    generate(put);
                    put.zeros(TABLE_PADDING);
                }};
    }

    Sizes radix_sizes() const { return {tile_.radices.begin(), tile_.radices.end()}; }

    /// For each pass after the first, w^(k r) with k below the span and r from 1. A GPU's work-items differ
    /// in k, and a CPU takes all r for one k.
    Table twiddles() const {
        const std::uint64_t size = product(tile_.radices);
        const auto generate = [&tile = tile_, size](auto put) {
            const UnitRoots<Wide> root(size);
            std::uint64_t span = tile.radices[0];
            for (std::size_t pass = 1; pass < tile.radices.size(); span *= tile.radices[pass++]) {
                const std::uint64_t powers = tile.radices[pass] - 1;
                for (std::uint64_t i = 0; i < span * powers; ++i) {
                    const std::uint64_t k = tile.serial ? i / powers : i % span;
                    const std::uint64_t r = 1 + (tile.serial ? i % powers : i / span);
                    put(root(k * r * (size / span / (powers + 1))));
                }
            }
        };
        return complex_table({TableSlot::twiddles, radix_sizes()}, size - tile_.radices[0], tile_.serial,
                             generate);
    }

    Table digit_reversal() const {
        std::vector<std::int32_t> places{0};
        std::uint32_t span = product(tile_.radices);
        // The last pass sorts by the lowest digit of a position.
        for (auto radix = tile_.radices.rbegin(); radix != tile_.radices.rend(); ++radix) {
            span /= *radix;
            const std::size_t known = places.size();
            for (std::size_t i = known; i < known * *radix; ++i) places.push_back(places[i - known] + span);
        }
        return numbers<std::int32_t>({TableSlot::digit_reversal, radix_sizes()}, std::move(places));
    }

    Table lane_radix_twiddles() const {
        const std::uint64_t radix = tile_.lane_radix;
        const std::uint64_t size = tile_.size / radix;
        return complex_table({TableSlot::outer_twiddles, {radix, size}}, (radix - 1) * size, true,
                             [=](auto put) {
                                 const UnitRoots<Wide> root(radix * size);
                                 for (std::uint64_t r = 1; r < radix; ++r) {
                                     for (std::uint64_t k = 0; k < size; ++k) put(root(k * r));
                                 }
                             });
    }

    /// The fine twiddles are stored less 1, which keeps their product with a coarse one accurate.
    Table outer_twiddles() const {
        const Shape& shape = launch_.shape;
        const std::uint64_t order = shape.columns / shape.inner * tile_.size;
        const std::uint64_t fine = std::uint64_t{1} << shape.twiddle_bits;
        return complex_table({TableSlot::outer_twiddles, {order}}, fine + ceil_div(order, fine), false,
                             [=](auto put) {
                                 for (std::uint64_t k = 0; k < fine; ++k)
                                     put(Root(unit_root(k, order) - 1.0L));
                                 for (std::uint64_t k = 0; k < order; k += fine)
                                     put(Root(unit_root(k, order)));
                             });
    }

    /// Also stored less 1.
    Table lane_twiddles() const {
        const std::uint64_t order = launch_.shape.span * tile_.size;
        const std::uint64_t size = tile_.size;
        const std::uint64_t lanes = tile_.lanes;
        return complex_table({TableSlot::lane_twiddles, {order, size, lanes}}, size * lanes, true,
                             [=](auto put) {
                                 const UnitRoots<Wide> root(order);
                                 for (std::uint64_t i = 0; i < size * lanes; ++i)
                                     put(root(i / lanes * (i % lanes) % order) - Wide(1));
                             });
    }

    Table window(std::int64_t size, double scale) const {
        const std::uint64_t points = launch_.shape.points;
        const bool packed = launch_.load.form == LoadForm::packed || launch_.store.packed;
        std::vector<double> weights(packed ? 2 * points : points);
        for (std::int64_t i = 0; i < size; ++i) {
            weights[i] = scale * (problem_.window.empty() ? 1 : problem_.window[i]);
        }
        if (!packed) return numbers<Real>({TableSlot::window}, std::move(weights));
        return complex_table({TableSlot::window}, points, tile_.serial,
                             [weights = std::move(weights)](auto put) {
                                 for (std::size_t i = 0; i < weights.size(); i += 2)
                                     put({weights[i], weights[i + 1]});
                             });
    }

    Table padded_window() const {
        std::vector<double> weights(TABLE_PADDING);
        weights.insert(weights.end(), problem_.window.begin(), problem_.window.end());
        weights.resize(TABLE_PADDING + launch_.shape.input_size, 1);
        return numbers<Real>({TableSlot::window}, std::move(weights));
    }

    /// The first `size` twiddles of a pass that joins two transforms of `points` into one.
    Table radix2_twiddles(std::uint64_t points, std::uint64_t size) const {
        const std::uint64_t length = 2 * points;
        return complex_table({TableSlot::real_twiddles, {length, size}}, size, tile_.serial, [=](auto put) {
            const UnitRoots<Wide> root(length);
            put.ranges(size, [&](Put part, std::uint64_t first, std::uint64_t end) {
                for (std::uint64_t k = first; k < end; ++k) part(4 * k == length ? Root(0, -1) : root(k));
            });
        });
    }

    /// exp(-pi i k^2 / n) for k from `first` on. The square is kept modulo 2n in integers, where it is exact.
    static void put_chirp(const UnitRoots<Wide>& root, std::uint64_t n, std::uint64_t first,
                          std::uint64_t count, Put put) {
        put.ranges(count, [&](Put part, std::uint64_t from, std::uint64_t to) {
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

    Table chirp() const {
        const std::uint64_t n = launch_.shape.chirp_size;
        return complex_table({TableSlot::chirp, {n}}, n, false,
                             [=](auto put) { put_chirp(UnitRoots<Wide>(2 * n), n, 0, n, put); });
    }

    /// The filters of any convolution. `generate` puts conj(taps[-k % length]) for each k of each, and a
    /// device transforms those. The scale is that of the convolution's inverse transform.
    template <typename Generate>
    Table filter_spectrum(Sizes identity, std::uint64_t count, Generate generate) const {
        const std::uint64_t length = launch_.convolution;
        identity.push_back(length);
        Table table =
            complex_table({TableSlot::filter, std::move(identity)}, count * length, false, [=](Put put) {
                put.scale = Wide(1) / length;
                generate(put);
            });
        table.transform_length = length;
        table.transforms = count;
        table.split = launch_.split;
        return table;
    }

    /// Bluestein's taps are conj(chirp), on both sides of 0.
    Table chirp_filter() const {
        const std::uint64_t n = launch_.shape.chirp_size;
        return filter_spectrum({n}, 1, [n, length = launch_.convolution](auto put) {
            const UnitRoots<Wide> root(2 * n);
            const std::uint64_t wrapped = std::min(n - 1, length - n);
            put_chirp(root, n, 0, n, put);
            put.zeros(length - wrapped - n);
            // The chirp has the period 2n, so this is k from -wrapped to -1.
            put_chirp(root, n, 2 * n - wrapped, wrapped, put);
        });
    }

    /// Each is advanced by its length less 1, which brings the results that do not wrap around to the front.
    Table fir_filters(const Filter& filter) const {
        return filter_spectrum({}, filter.count, [&filter, &launch = launch_](auto put) {
            const std::uint64_t taps = filter.length();
            const std::uint64_t parts = filter.complex ? 2 : 1;
            for (std::uint64_t index = 0; index < filter.count; ++index) {
                for (std::uint64_t k = taps; k-- > 0;) {
                    const double* tap = &(*filter.taps)[(index * taps + k) * parts];
                    put(Root(tap[0], filter.complex ? -tap[1] : 0) * Wide(launch.scale));
                }
                put.zeros(launch.convolution - taps);
            }
        });
    }

    const Launch& launch_;
    const Tile& tile_;
    const FftProblem& problem_;
};

}  // namespace

std::array<std::optional<Table>, table_slots> tables_of(const Launch& launch, const FftProblem& problem) {
    return precision_of(problem) == Scalar::f64 ? Tables<double>(launch, problem).all()
                                                : Tables<float>(launch, problem).all();
}

}  // namespace fftpipe
