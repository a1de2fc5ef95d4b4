#include "plan/tables.hpp"

#include "core/arithmetic.hpp"
#include "plan/band_layout.hpp"
#include "plan/convolution_tables.hpp"
#include "plan/roots.hpp"
#include "plan/shape.hpp"
#include "plan/table_layout.hpp"

namespace fftpipe {
namespace {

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
        if (launch_.load.chirp || launch_.store.chirp) at(TableSlot::chirp) = chirp_table(launch_, problem_);
        if (launch_.convolves || launch_.load.filter) at(TableSlot::filter) = filter_table(launch_, problem_);
        if (launch_.store.bands) {
            BandLayout layout = lay_out_bands(problem_.store.bands, launch_.bins, tile_);
            at(TableSlot::band_index) =
                real_table<std::int32_t>({TableSlot::band_index}, std::move(layout.index));
            at(TableSlot::band_weights) =
                real_table<Real>({TableSlot::band_weights}, std::move(layout.weights));
        }
        return tables;
    }

private:
    using Wide = Wider<Real>;
    using Root = std::complex<Wide>;

    std::vector<std::uint64_t> radix_sizes() const { return {tile_.radices.begin(), tile_.radices.end()}; }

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
        return complex_table<Real>({TableSlot::twiddles, radix_sizes()}, size - tile_.radices[0],
                                   tile_.serial, generate);
    }

    /// Where each point goes, so that passes in place end in the natural order.
    Table digit_reversal() const {
        std::vector<std::int32_t> places{0};
        std::uint32_t span = product(tile_.radices);
        // The last pass sorts by the lowest digit of a position.
        for (auto radix = tile_.radices.rbegin(); radix != tile_.radices.rend(); ++radix) {
            span /= *radix;
            const std::size_t known = places.size();
            for (std::size_t i = known; i < known * *radix; ++i) places.push_back(places[i - known] + span);
        }
        return real_table<std::int32_t>({TableSlot::digit_reversal, radix_sizes()}, std::move(places));
    }

    /// Of the first pass of a serial row, which spreads it over the lanes.
    Table lane_radix_twiddles() const {
        const std::uint64_t radix = tile_.lane_radix;
        const std::uint64_t size = tile_.size / radix;
        return complex_table<Real>({TableSlot::outer_twiddles, {radix, size}}, (radix - 1) * size, true,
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
        return complex_table<Real>({TableSlot::outer_twiddles, {order}}, fine + ceil_div(order, fine), false,
                                   [=](auto put) {
                                       for (std::uint64_t k = 0; k < fine; ++k)
                                           put(Root(unit_root(k, order) - 1.0L));
                                       for (std::uint64_t k = 0; k < order; k += fine)
                                           put(Root(unit_root(k, order)));
                                   });
    }

    /// What an outer pass's twiddle gains from lane to lane, also stored less 1.
    Table lane_twiddles() const {
        const std::uint64_t order = launch_.shape.span * tile_.size;
        const std::uint64_t size = tile_.size;
        const std::uint64_t lanes = tile_.lanes;
        return complex_table<Real>({TableSlot::lane_twiddles, {order, size, lanes}}, size * lanes, true,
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
        if (!packed) return real_table<Real>({TableSlot::window}, std::move(weights));
        return complex_table<Real>({TableSlot::window}, points, tile_.serial,
                                   [weights = std::move(weights)](auto put) {
                                       for (std::size_t i = 0; i < weights.size(); i += 2)
                                           put({weights[i], weights[i + 1]});
                                   });
    }

    /// With zeros in front too, for a vector that begins before the frame.
    Table padded_window() const {
        std::vector<double> weights(TABLE_PADDING);
        weights.insert(weights.end(), problem_.window.begin(), problem_.window.end());
        weights.resize(TABLE_PADDING + launch_.shape.input_size, 1);
        return real_table<Real>({TableSlot::window}, std::move(weights));
    }

    /// The first `size` twiddles of a pass that joins two transforms of `points` into one.
    Table radix2_twiddles(std::uint64_t points, std::uint64_t size) const {
        const std::uint64_t length = 2 * points;
        return complex_table<Real>(
            {TableSlot::real_twiddles, {length, size}}, size, tile_.serial, [=](auto put) {
                const UnitRoots<Wide> root(length);
                put.ranges(size, [&](Put<Real> part, std::uint64_t first, std::uint64_t end) {
                    for (std::uint64_t k = first; k < end; ++k) part(4 * k == length ? Root(0, -1) : root(k));
                });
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
