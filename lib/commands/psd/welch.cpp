#include "commands/psd/welch.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "commands/common/pooled_power.hpp"
#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"

namespace fftpipe {
namespace {

/// Adds the powers of complex `numbers` to `sums`, and returns their total.
template <typename Real>
double add_powers(const Real* numbers, std::span<double> sums) {
    // Totals side by side let the compiler use vectors.
    constexpr std::size_t lanes = 8;
    std::array<double, lanes> totals{};
    const auto add = [&](std::size_t bin, double& total) {
        const double re = numbers[2 * bin], im = numbers[2 * bin + 1];
        sums[bin] += re * re + im * im;
        total += re * re + im * im;
    };
    std::size_t bin = 0;
    for (; bin + lanes <= sums.size(); bin += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) add(bin + lane, totals[lane]);
    }
    for (; bin < sums.size(); ++bin) add(bin, totals.front());
    return std::accumulate(totals.begin(), totals.end(), 0.0);
}

/// It adds in double, so that a long signal loses no precision.
class Averager final : public Sink {
public:
    Averager(const Welch& welch, std::unique_ptr<Readout> readout)
        : welch_(welch),
          readout_(std::move(readout)),
          average_{.power = std::vector<double>(welch.channels() * welch.bins.size)},
          loudest_powers_(welch.channels(), -1) {
        if (welch.settings.peaks) average_.loudest.resize(welch.channels());
    }

    void write(std::span<const std::byte> values) override {
        const bool complex = welch_.settings.peaks.has_value();
        for_each_row(values, welch_.scalar, average_.power.size() * (complex ? 2 : 1), [&](auto row) {
            if (complex) {
                add_spectra(row);
            } else {
                add_pool(row);
            }
            ++pools_;
            close_part();
        });
    }

    void finish(const ArrayInfo& whole) override {
        const Framing& framing = welch_.framing;
        if (!welch_.log)
            hand_on({framing.frames_of(welch_.signal->array.dimensions.front().size), framing.hop});
        close_part();
        readout_->finish(whole);
    }

private:
    template <typename Real>
    void add_pool(std::span<const Real> powers) {
        if (!maximum_) return add_row(average_.power, powers);
        double* const highest = average_.power.data();
        for (std::size_t i = 0; i < powers.size(); ++i) highest[i] = std::max<double>(highest[i], powers[i]);
    }

    template <typename Real>
    void add_spectra(std::span<const Real> numbers) {
        // Fixed, so that the totals do not depend on the number of cores.
        constexpr std::size_t block = 1 << 15;
        const std::size_t bins = welch_.bins.size;
        std::vector<double> totals(ceil_div(bins, block));
        for (std::size_t channel = 0; channel < loudest_powers_.size(); ++channel) {
            const Real* const own = numbers.data() + 2 * channel * bins;
            const auto sums = std::span(average_.power).subspan(channel * bins, bins);
            parallel_for(totals.size(), 2, [&](std::uint64_t first, std::uint64_t end) {
                for (std::uint64_t i = first; i < end; ++i)
                    totals[i] = add_powers(own + 2 * i * block,
                                           sums.subspan(i * block, std::min(block, bins - i * block)));
            });
            const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
            if (total <= loudest_powers_[channel]) continue;
            loudest_powers_[channel] = total;
            const auto* const spectrum = reinterpret_cast<const std::complex<Real>*>(own);
            average_.loudest[channel].assign(spectrum, spectrum + bins);
        }
    }

    void close_part() {
        const auto segments = welch_.log ? welch_.log->pop_if_within(pools_, welch_.pool) : std::nullopt;
        if (!segments) return;
        average_.time = welch_.signal->array.position(welch_.parts, parts_done_++);
        hand_on(*segments);
        std::ranges::fill(average_.power, 0);
        std::ranges::fill(loudest_powers_, -1);
        pools_ = 0;
    }

    void hand_on(PartFrames segments) {
        average_.segments = segments;
        if (!maximum_) {
            for (double& sum : average_.power) sum /= static_cast<double>(segments.count);
        }
        readout_->take(average_);
    }

    const Welch welch_;
    const bool maximum_ = welch_.holds_maximum();
    const std::unique_ptr<Readout> readout_;
    Average average_;
    std::vector<double> loudest_powers_;
    std::uint64_t pools_ = 0;
    std::uint64_t parts_done_ = 0;
};

}  // namespace

std::unique_ptr<Sink> open_averager(const Welch& welch, std::unique_ptr<Readout> readout) {
    return std::make_unique<Averager>(welch, std::move(readout));
}

}  // namespace fftpipe
