// A correlation over the norms of the reference and of the input beneath it, and its best peaks as CSV.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <deque>
#include <mutex>
#include <numeric>

#include "commands/common/pooled_power.hpp"
#include "commands/filters/correlate.hpp"
#include "core/thread_pool.hpp"
#include "io/counted_source.hpp"
#include "io/values/numbers.hpp"
#include "plan/blocks.hpp"

namespace fftpipe {

class Echo {
public:
    explicit Echo(const ArrayInfo& signal) : type_(signal.type), channels_(signal.dimensions[1].size) {}

    std::size_t channels() const { return channels_; }

    void add(std::span<const std::byte> samples) {
        const std::lock_guard lock(mutex_);
        pieces_.emplace_back(samples.begin(), samples.end());
    }

    /// Appends the squared magnitudes of the next samples to `powers`, with the channels interleaved, until
    /// that has `samples` or more. Past the signal's end they are 0.
    void fill(std::vector<double>& powers, std::size_t samples) {
        while (powers.size() < samples * channels_) {
            const std::vector<std::byte> piece = take();
            if (piece.empty()) return powers.resize(samples * channels_);
            numbers_.resize(piece.size() / size_of(type_.scalar));
            convert_numbers(piece, type_.scalar, reinterpret_cast<std::byte*>(numbers_.data()), Scalar::f64);
            for (double& number : numbers_) number *= number;
            const std::size_t count = numbers_.size() / (type_.complex ? 2 : 1);
            for (std::size_t i = 0; type_.complex && i < count; ++i)
                numbers_[i] = numbers_[2 * i] + numbers_[2 * i + 1];
            powers.insert(powers.end(), numbers_.data(), numbers_.data() + count);
        }
    }

private:
    std::vector<std::byte> take() {
        const std::lock_guard lock(mutex_);
        if (pieces_.empty()) return {};
        std::vector<std::byte> piece = std::move(pieces_.front());
        pieces_.pop_front();
        return piece;
    }

    const SampleType type_;
    const std::size_t channels_;
    std::mutex mutex_;
    std::deque<std::vector<std::byte>> pieces_;
    std::vector<double> numbers_;
};

namespace {

/// The device's rounding errors follow the power of a whole block. So that they make no match of silence, the
/// input beneath the reference counts as having at least this share of that power.
constexpr double least_power_share = 1e-10;

class EchoedSource final : public CountedSource {
public:
    EchoedSource(std::unique_ptr<Source> signal, std::shared_ptr<Echo> echo)
        : CountedSource(signal->info()), signal_(std::move(signal)), echo_(std::move(echo)) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        constexpr std::size_t piece_bytes = 64 << 10;
        const std::size_t bytes = signal_->read(buffer);
        for (std::size_t start = 0; start < bytes; start += piece_bytes)
            echo_->add(buffer.subspan(start, std::min(piece_bytes, bytes - start)));
        return bytes;
    }

    const std::unique_ptr<Source> signal_;
    const std::shared_ptr<Echo> echo_;
};

/// The sum of squares of each filter.
std::vector<double> energies_of(const Filter& filter) {
    const std::size_t numbers = filter.taps->size() / filter.count;
    std::vector<double> energies(filter.count);
    for (std::size_t i = 0; i < energies.size(); ++i) {
        const double* const first = filter.taps->data() + i * numbers;
        energies[i] = std::inner_product(first, first + numbers, first, 0.0);
    }
    return energies;
}

struct MatchPlan {
    std::string name;
    MatchSearch search;
    std::uint64_t reference_length = 0;
    std::vector<double> reference_energies;
    std::uint64_t block_size = 0;
    std::uint64_t hop = 0;
    std::uint64_t lead = 0;
};

class MatchList final : public Sink {
public:
    MatchList(OutputFile file, MatchPlan plan, std::shared_ptr<Echo> echo, const ArrayInfo& correlation,
              Reporter& reporter)
        : file_(std::move(file)),
          plan_(std::move(plan)),
          echo_(std::move(echo)),
          type_(correlation.type),
          rate_(correlation.rate),
          reporter_(reporter),
          finders_(correlation.step_bytes() / type_.bytes(), MatchFinder(plan_.search)),
          powers_(plan_.lead * echo_->channels()),
          sums_(plan_.block_size + 1) {}

    /// Only the last write ends within a block.
    void write(std::span<const std::byte> values) override {
        const std::size_t step = finders_.size() * type_.bytes();
        while (!values.empty()) {
            const std::size_t lags = std::min<std::uint64_t>(values.size() / step, plan_.hop);
            echo_->fill(powers_, plan_.block_size);
            for_each_row(values.first(lags * step), type_.scalar, lags * step / size_of(type_.scalar),
                         [&](auto block) { score(block, lags); });
            powers_.erase(powers_.begin(),
                          powers_.begin() + static_cast<std::ptrdiff_t>(lags * echo_->channels()));
            values = values.subspan(lags * step);
        }
    }

    void finish(const ArrayInfo&) override {
        const bool several = finders_.size() > 1;
        std::string table =
            fmt::format("{}lag_samples,score{}\n", rate_ ? "lag_s," : "", several ? ",channel" : "");
        for (std::size_t channel = 0; channel < finders_.size(); ++channel) {
            const std::vector<Match> matches = finders_[channel].finish();
            for (const Match& match : matches)
                table += row_of(match) + (several ? fmt::format(",{}\n", channel + 1) : "\n");
            if (matches.size() == plan_.search.count) continue;
            reporter_.note(fmt::format(
                "{}{}: {} of {} matches found; no other peak keeps its distance from them", plan_.name,
                several ? fmt::format(", channel {}", channel + 1) : "", matches.size(), plan_.search.count));
        }
        file_.write(table);
        file_.commit();
    }

private:
    template <typename Real>
    void score(std::span<const Real> block, std::size_t lags) {
        constexpr std::size_t piece = 4096;
        constexpr std::size_t bytes_of_lag = 32;
        const std::size_t parts = type_.complex ? 2 : 1;
        const std::uint64_t length = plan_.reference_length;
        for (std::size_t channel = 0; channel < finders_.size(); ++channel) {
            if (channel < echo_->channels()) sum_powers(channel);
            const double least =
                std::max(DBL_MIN, least_power_share * sums_.back() * static_cast<double>(length) /
                                      static_cast<double>(plan_.block_size));
            const double energy = plan_.reference_energies[channel % plan_.reference_energies.size()];
            const double scale = energy > 0 ? 1 / std::sqrt(energy) : 0;
            const auto scores = scores_.take_as<std::complex<float>>(lags);
            for_each_block(lags, bytes_of_lag, [&](std::uint64_t first, std::uint64_t end) {
                for (std::uint64_t lag = first; lag < end; ++lag) {
                    const double factor =
                        scale / std::sqrt(std::max(sums_[lag + length] - sums_[lag], least));
                    const Real* const value = &block[(lag * finders_.size() + channel) * parts];
                    scores[lag] = {static_cast<float>(value[0] * factor),
                                   parts == 2 ? static_cast<float>(value[1] * factor) : 0};
                }
            });
            for (std::size_t first = 0; first < lags; first += piece)
                finders_[channel].add(scores.subspan(first, std::min(piece, lags - first)));
        }
    }

    /// The sums start anew in each block, so a loud passage costs later ones no precision.
    void sum_powers(std::size_t channel) {
        double sum = 0;
        for (std::size_t i = 0; i < plan_.block_size; ++i)
            sums_[i + 1] = sum += powers_[i * echo_->channels() + channel];
    }

    /// To a thousandth of a sample.
    std::string row_of(const Match& match) const {
        const double lag = std::round(1000 * match.lag) / 1000 + 0;
        const double score = type_.complex ? std::abs(match.score) : match.score.real();
        if (!rate_) return fmt::format("{:.3f},{:.6f}", lag, score);
        const int decimals = std::max(0, static_cast<int>(std::ceil(3 + std::log10(*rate_))));
        return fmt::format("{:.{}f},{:.3f},{:.6f}", lag / *rate_, decimals, lag, score);
    }

    OutputFile file_;
    const MatchPlan plan_;
    const std::shared_ptr<Echo> echo_;
    const SampleType type_;
    const std::optional<double> rate_;
    Reporter& reporter_;
    std::vector<MatchFinder> finders_;
    /// Of the input, from the start of the next block on.
    std::vector<double> powers_;
    /// Of one channel's powers, up to each sample of the block.
    std::vector<double> sums_;
    Scratch scores_;
};

}  // namespace

std::unique_ptr<Source> echoed(std::unique_ptr<Source> signal, std::shared_ptr<Echo>& echo) {
    echo = std::make_shared<Echo>(signal->info().array);
    return std::make_unique<EchoedSource>(std::move(signal), echo);
}

void list_matches(Task& task, const Taps& reference, const std::shared_ptr<Echo>& echo, std::uint64_t lead,
                  const MatchSearch& search, const TaskSetup& setup) {
    if (reference.peak == 0) throw Error(reference.signal.name + ": it is silent, so nothing can match it");
    const MatchPlan plan{task.source->info().name,
                         search,
                         reference.filter.length(),
                         energies_of(reference.filter),
                         task.problem.axes.front().input_size,
                         block_hop(task.problem),
                         lead};
    task.compose_output([plan, echo, setup](const ArrayInfo& correlation) {
        return std::make_unique<MatchList>(setup.destination.open_file(), plan, echo, correlation,
                                           setup.reporter);
    });
}

}  // namespace fftpipe
