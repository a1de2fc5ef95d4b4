#include "commands/spectrogram/frame_energy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <mutex>
#include <numeric>

#include "core/thread_pool.hpp"
#include "io/values/numbers.hpp"
#include "run/stages.hpp"
#include "signal/adjusted_feeder.hpp"

namespace fftpipe {
namespace {

/// Those of the rows that are on the device. The reading thread adds them, and the writing one takes them.
struct WaitingEnergies {
    std::mutex mutex;
    std::deque<double> levels;
};

/// In several partial sums, which vectorise.
template <typename Real, typename Term>
Real sum_of(std::span<const Real> numbers, const Term& term) {
    std::array<Real, 16> sums{};
    for (; numbers.size() >= sums.size(); numbers = numbers.subspan(sums.size())) {
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += term(numbers[i]);
    }
    for (const Real number : numbers) sums[0] += term(number);
    return std::reduce(sums.begin(), sums.end());
}

template <typename Real>
class EnergyFeeder final : public AdjustedFeeder {
public:
    EnergyFeeder(std::unique_ptr<Feeder> feeder, const FftProblem& problem,
                 std::shared_ptr<WaitingEnergies> waiting)
        : AdjustedFeeder(std::move(feeder)),
          load_(problem.load),
          size_(problem.axes.front().input_size),
          gain_(problem.store.gain),
          logarithm_(problem.store.logarithm.value_or(Logarithm{})),
          waiting_(std::move(waiting)) {}

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        const Chunk chunk = AdjustedFeeder::next(buffer, frames, pace);
        const Rows& rows = chunk.rows;
        std::vector<double> levels(rows.frames * rows.channels);
        if (levels.empty()) return chunk;
        for_each_block(
            rows.frames, std::max(size_, rows.hop) * sizeof(Real),
            [&](std::uint64_t first, std::uint64_t end) { measure(buffer, rows, first, end, levels); });
        const std::lock_guard lock(waiting_->mutex);
        waiting_->levels.insert(waiting_->levels.end(), levels.begin(), levels.end());
        return chunk;
    }

private:
    static constexpr Scalar scalar = sizeof(Real) == 8 ? Scalar::f64 : Scalar::f32;

    Rows adjusted(Rows rows) const override { return rows; }

    /// Sets the levels of the frames from `first` up to `end`, of which there is at least one.
    void measure(std::span<const std::byte> buffer, const Rows& rows, std::uint64_t first, std::uint64_t end,
                 std::span<double> levels) const {
        const std::size_t bytes = size_of(load_.scalar);
        const std::uint64_t count = (end - first - 1) * rows.hop + size_;
        Scratch memory;
        for (std::uint64_t channel = 0; channel < rows.channels; ++channel) {
            const std::uint64_t start = channel * rows.channel_stride + first * rows.hop;
            const auto numbers =
                numbers_as(buffer.subspan(start * bytes, count * bytes), load_.scalar, scalar, memory);
            const auto* const samples = reinterpret_cast<const Real*>(numbers.data());
            for (std::uint64_t frame = first; frame < end; ++frame)
                levels[frame * rows.channels + channel] =
                    level_of({samples + (frame - first) * rows.hop, size_});
        }
    }

    double level_of(std::span<const Real> frame) const {
        const Real mean = load_.remove_mean ? sum_of(frame, std::identity()) / static_cast<Real>(size_) : 0;
        const double energy =
            gain_ * gain_ * sum_of(frame, [mean](Real x) { return (x - mean) * (x - mean); });
        return logarithm_.factor * std::log(std::max({energy + logarithm_.offset, logarithm_.floor,
                                                      double{std::numeric_limits<Real>::min()}}));
    }

    const LoadStage load_;
    const std::uint64_t size_;
    const double gain_;
    const Logarithm logarithm_;
    const std::shared_ptr<WaitingEnergies> waiting_;
};

template <typename Real>
class EnergyAppender final : public SinkFilter {
public:
    EnergyAppender(std::unique_ptr<Sink> next, std::size_t bands, std::shared_ptr<WaitingEnergies> waiting)
        : SinkFilter(std::move(next)), bands_(bands), waiting_(std::move(waiting)) {}

    void write(std::span<const std::byte> values) override {
        const std::size_t count = values.size() / sizeof(Real) / bands_;
        const std::span<Real> rows = memory_.take_as<Real>(count * (bands_ + 1));
        std::unique_lock lock(waiting_->mutex);
        for (std::size_t row = 0; row < count; ++row, waiting_->levels.pop_front()) {
            Real* const end = std::copy_n(reinterpret_cast<const Real*>(values.data()) + row * bands_, bands_,
                                          &rows[row * (bands_ + 1)]);
            *end = static_cast<Real>(waiting_->levels.front());
        }
        lock.unlock();
        pass_on(std::as_bytes(rows));
    }

private:
    const std::size_t bands_;
    const std::shared_ptr<WaitingEnergies> waiting_;
    Scratch memory_;
};

template <typename Real>
void append_energy_as(Task& task, std::size_t bands) {
    const auto waiting = std::make_shared<WaitingEnergies>();
    task.feeder = std::make_unique<EnergyFeeder<Real>>(std::move(task.feeder), task.problem, waiting);
    task.stages.push_back(stage_of<EnergyAppender<Real>>(bands, waiting));
}

}  // namespace

void append_frame_energy(Task& task, std::size_t bands) {
    (task.problem.store.scalar == Scalar::f64 ? append_energy_as<double> : append_energy_as<float>)(task,
                                                                                                    bands);
}

}  // namespace fftpipe
