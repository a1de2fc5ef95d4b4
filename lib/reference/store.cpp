#include "reference/store.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>

#include "core/arithmetic.hpp"
#include "plan/shape.hpp"

namespace fftpipe::reference {
namespace {

Expected value_of_bin(Complex bin, const StoreStage& store) {
    const Value value = store.value;
    if (value == Value::magnitude) return {std::sqrt(std::norm(bin) + store.power_offset)};
    if (value == Value::power) return {std::norm(bin)};
    if (value == Value::phase) return {std::arg(bin), std::abs(bin)};
    return {bin};
}

}  // namespace

ExactOutput::ExactOutput(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input)
    : problem_(problem), rows_(rows), input_(input), row_size_(product(output_shape(problem))) {}

std::uint64_t ExactOutput::pool() const {
    return problem_.store.pooling == Pooling::none ? 1 : rows_.pool;
}

std::uint64_t ExactOutput::added_samples() const {
    return (rows_.frames - 1) * problem_.store.overlap_hop + row_size_;
}

std::uint64_t ExactOutput::frames() const {
    const std::uint64_t hop = problem_.store.overlap_hop;
    return hop == 0 ? ceil_div(rows_.frames, pool()) : ceil_div(added_samples(), hop);
}

std::uint64_t ExactOutput::width(std::uint64_t frame) const {
    const std::uint64_t hop = problem_.store.overlap_hop;
    return hop == 0 ? row_size_ : std::min(hop, added_samples() - frame * hop);
}

std::uint64_t ExactOutput::index_of(std::uint64_t frame, std::uint32_t channel,
                                    std::uint64_t position) const {
    const std::uint64_t hop = problem_.filter ? row_size_ : problem_.store.overlap_hop;
    return hop == 0 ? (frame * rows_.channels + channel) * row_size_ + position
                    : (frame * hop + position) * rows_.channels + channel;
}

std::uint64_t ExactOutput::terms() const {
    // A term of a filter takes several times as long.
    if (problem_.filter) return 4 * problem_.filter->length();
    const StoreStage& store = problem_.store;
    std::uint64_t weights = 1;
    for (const Band& band : store.bands) weights += band.weights.size();
    const std::uint64_t bins = store.cross_spectra   ? 2
                               : store.bands.empty() ? 1
                                                     : ceil_div(weights, store.bands.size());
    const std::uint64_t rows = store.overlap_hop == 0 ? pool() : ceil_div(row_size_, store.overlap_hop);
    return RowDft::terms(problem_) * bins * std::min(rows, rows_.frames);
}

std::vector<Expected> ExactOutput::values(std::uint64_t frame, std::uint32_t channel,
                                          const std::vector<std::uint64_t>& positions) const {
    if (problem_.filter) return filtered(*problem_.filter, frame, channel, positions);
    return problem_.store.overlap_hop == 0 ? pooled(frame, channel, positions)
                                           : overlap_added(frame, channel, positions);
}

Expected ExactOutput::stored(const RowDft& row, std::uint64_t position) const {
    const StoreStage& store = problem_.store;
    if (problem_.real_axis && problem_.direction == Direction::inverse) return {row[position]};
    Expected result;
    if (store.bands.empty()) {
        result = value_of_bin(row[position], store);
    } else {
        std::uint64_t bin = store.bands[position].first_bin;
        for (const Real weight : store.bands[position].weights) {
            result.value += weight * value_of_bin(row[bin++], store).value;
        }
    }
    if (const auto& logarithm = store.logarithm) {
        result.value = logarithm->factor *
                       std::log(std::max<Real>(result.value.real() + logarithm->offset, logarithm->floor));
    }
    return result;
}

Expected ExactOutput::cross_spectrum(const RowDft& row, const RowDft& partner, std::uint64_t position) const {
    const std::uint64_t bins = row_size_ / 4;
    const Complex x = row[position % bins];
    const Complex y = partner[position % bins];
    const Complex product = std::conj(x) * y;
    return {std::array{std::norm(x), std::norm(y), product.real(), product.imag()}[position / bins]};
}

std::vector<Expected> ExactOutput::filtered(const Filter& filter, std::uint64_t frame, std::uint32_t channel,
                                            const std::vector<std::uint64_t>& positions) const {
    const StoredRow row(problem_, rows_, input_, frame, channel);
    const std::uint64_t length = filter.length();
    const std::uint64_t parts = filter.complex ? 2 : 1;
    const double* const taps = &(*filter.taps)[channel % filter.count * length * parts];
    std::vector<Expected> results;
    for (const std::uint64_t position : positions) {
        Complex sum = 0;
        for (std::uint64_t k = 0; k < length; ++k) {
            const Complex sample = row[position * filter.decimation + length - 1 - k];
            sum += filter.complex ? sample * Complex(taps[2 * k], taps[2 * k + 1]) : sample * Real{taps[k]};
        }
        results.push_back(value_of_bin(sum * Real{problem_.store.gain}, problem_.store));
    }
    return results;
}

std::vector<Expected> ExactOutput::pooled(std::uint64_t frame, std::uint32_t channel,
                                          const std::vector<std::uint64_t>& positions) const {
    std::vector<Expected> results(positions.size());
    // Of a row this long only a few values are sampled, and each is worth a thread.
    const auto policy = RowDft::terms(problem_) >= 1 << 22 ? std::launch::async : std::launch::deferred;
    const std::uint64_t first = frame * pool();
    for (std::uint64_t source = first; source < std::min(first + pool(), rows_.frames); ++source) {
        const RowDft row(problem_, {problem_, rows_, input_, source, channel});
        std::optional<RowDft> partner;
        if (problem_.store.cross_spectra)
            partner.emplace(problem_, StoredRow::partner(problem_, rows_, input_, source, channel));
        std::vector<std::future<Expected>> pending;
        pending.reserve(positions.size());
        for (const std::uint64_t position : positions) {
            pending.push_back(std::async(policy, [&, position] {
                return partner ? cross_spectrum(row, *partner, position) : stored(row, position);
            }));
        }
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const Expected next = pending[i].get();
            if (problem_.store.pooling == Pooling::sum) {
                results[i].value += next.value;
            } else if (source == first || next.value.real() > results[i].value.real()) {
                results[i] = next;
            }
        }
    }
    return results;
}

std::vector<Expected> ExactOutput::overlap_added(std::uint64_t frame, std::uint32_t channel,
                                                 const std::vector<std::uint64_t>& positions) const {
    const std::uint64_t hop = problem_.store.overlap_hop;
    std::vector<Complex> sums(positions.size());
    std::vector<Real> squares(positions.size());
    const std::uint64_t first = frame - std::min(frame, (row_size_ - 1) / hop);
    for (std::uint64_t source = first; source < std::min(frame + 1, rows_.frames); ++source) {
        const RowDft row(problem_, {problem_, rows_, input_, source, channel});
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const std::uint64_t sample = (frame - source) * hop + positions[i];
            if (sample >= row_size_) continue;
            const Real weight = problem_.window.empty() ? 1 : problem_.window[sample];
            sums[i] += weight * row[sample];
            squares[i] += weight * weight;
        }
    }
    std::vector<Expected> results;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        results.push_back(squares[i] == 0 ? Expected{sums[i]}
                                          : Expected{sums[i] / squares[i], std::sqrt(squares[i])});
    }
    return results;
}

}  // namespace fftpipe::reference
