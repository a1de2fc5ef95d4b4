#include "commands/spectrogram/clip_finish.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"
#include "dsp/cepstrum.hpp"
#include "io/bytes/spool.hpp"
#include "run/stages.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t level_piece_values = 1 << 16;

template <typename Real>
class LevelFinisher final : public SinkFilter {
public:
    LevelFinisher(std::unique_ptr<Sink> next, const ValueRecipe& recipe, std::size_t channels,
                  std::size_t bands, const std::vector<double>& cepstrum)
        : SinkFilter(std::move(next)),
          recipe_(recipe),
          bands_(bands),
          width_(bands + (recipe.cepstrum.energy ? 1 : 0)),
          frame_(channels * width_),
          piece_((level_piece_values / frame_ + 1) * frame_),
          peaks_(frame_, std::numeric_limits<Real>::lowest()),
          floors_(peaks_),
          offsets_(frame_, 0),
          scales_(frame_, 1),
          cepstrum_(cepstrum.begin(), cepstrum.end()) {
        for (std::size_t place = 0; place < frame_; ++place) set_scale(place, 0, 1);
    }

    void write(std::span<const std::byte> values) override {
        const std::span levels(reinterpret_cast<const Real*>(values.data()), values.size() / sizeof(Real));
        if (recipe_.top_db) raise_peaks(levels);
        if (recipe_.top_db || recipe_.normalization) return spool_.append(values);
        pass_levels(levels.size(), [&](std::uint64_t first, std::span<Real> piece) {
            std::copy_n(&levels[first], piece.size(), piece.begin());
        });
    }

    void finish(const ArrayInfo& whole) override {
        if (recipe_.top_db) set_floors(*recipe_.top_db * recipe_.units_per_decibel());
        if (recipe_.normalization) normalize(*recipe_.normalization);
        pass_levels(spool_.size() / sizeof(Real),
                    [&](std::uint64_t first, std::span<Real> piece) { read_spool(first, piece); });
        SinkFilter::finish(whole);
    }

private:
    void read_spool(std::uint64_t first, std::span<Real> levels) {
        spool_.read_at(first * sizeof(Real), std::as_writable_bytes(levels));
    }

    /// A peak for each place in a frame vectorises, where one for each channel would not.
    void raise_peaks(std::span<const Real> levels) {
        Real* const peaks = peaks_.data();
        const std::size_t frame = frame_;
        for (std::size_t start = 0; start < levels.size(); start += frame) {
            for (std::size_t i = 0; i < frame; ++i) peaks[i] = std::max(peaks[i], levels[start + i]);
        }
    }

    void set_floors(double depth) {
        for (std::size_t row = 0; row < frame_; row += width_) {
            const Real peak = *std::max_element(&peaks_[row], &peaks_[row] + bands_);
            std::fill_n(&floors_[row], bands_, static_cast<Real>(peak - depth));
        }
    }

    /// Makes a level x into ((x - mean) / deviation + offset) / divisor. An energy stays as it is.
    void set_scale(std::size_t place, double mean, double deviation) {
        if (place % width_ == bands_) return;
        offsets_[place] = static_cast<Real>(recipe_.offset * deviation - mean);
        scales_[place] = static_cast<Real>(1 / (deviation * recipe_.divisor));
    }

    void normalize(const Normalization& normalization) {
        // Levels count from those of the first frame, so that a constant band has no variance at all.
        std::vector<Real> origins(frame_);
        read_spool(0, origins);
        for (std::size_t i = 0; i < frame_; ++i) origins[i] = std::max(origins[i], floors_[i]);
        std::vector<double> sums(frame_), squares(frame_);
        Scratch memory;
        const std::uint64_t count = spool_.size() / sizeof(Real);
        for (std::uint64_t first = 0; first < count; first += piece_) {
            const std::span<Real> levels = memory.take_as<Real>(std::min(piece_, count - first));
            read_spool(first, levels);
            for (std::size_t start = 0; start < levels.size(); start += frame_) {
                for (std::size_t i = 0; i < frame_; ++i) {
                    const double level =
                        static_cast<double>(std::max(levels[start + i], floors_[i])) - origins[i];
                    sums[i] += level;
                    squares[i] += level * level;
                }
            }
        }
        const double frames = static_cast<double>(count) / static_cast<double>(frame_);
        const double freedom = std::max(frames - static_cast<double>(normalization.ddof), 1.0);
        for (std::size_t i = 0; i < frame_; ++i) {
            const double variance = std::max(squares[i] - sums[i] * sums[i] / frames, 0.0) / freedom;
            const double deviation =
                std::sqrt(variance + normalization.variance_offset) + normalization.deviation_offset;
            set_scale(i, origins[i] + sums[i] / frames, deviation > 0 ? deviation : 1);
        }
    }

    /// `fetch` fills a piece with the levels from `first` on.
    void pass_levels(std::uint64_t count,
                     const std::function<void(std::uint64_t first, std::span<Real>)>& fetch) {
        const auto make = [&](std::uint64_t index, Scratch& memory) {
            const std::size_t rows = std::min(piece_, count - index * piece_) / width_;
            const std::span<Real> both =
                memory.take_as<Real>(rows * (width_ + recipe_.cepstrum.coefficients));
            const std::span<Real> levels = both.first(rows * width_);
            fetch(index * piece_, levels);
            floor_and_scale(levels);
            if (cepstrum_.empty()) return std::as_bytes(levels);
            take_cepstra(levels, both.subspan(levels.size()));
            return std::as_bytes(both.subspan(levels.size()));
        };
        make_in_order(ceil_div(count, piece_), make, [&](auto values) { pass_on(values); });
    }

    void floor_and_scale(std::span<Real> levels) const {
        for (std::size_t start = 0; start < levels.size(); start += frame_) {
            Real* __restrict const frame = &levels[start];
            for (std::size_t i = 0; i < frame_; ++i)
                frame[i] = (std::max(frame[i], floors_[i]) + offsets_[i]) * scales_[i];
        }
    }

    void take_cepstra(std::span<const Real> levels, std::span<Real> coefficients) const {
        const std::size_t count = recipe_.cepstrum.coefficients;
        std::ranges::fill(coefficients, 0);
        for (std::size_t row = 0; row < levels.size() / width_; ++row) {
            Real* __restrict const sums = &coefficients[row * count];
            for (std::size_t i = 0; i < width_; ++i) {
                const Real level = levels[row * width_ + i];
                const Real* const weights = &cepstrum_[i * count];
                for (std::size_t k = 0; k < count; ++k) sums[k] += level * weights[k];
            }
        }
    }

    const ValueRecipe recipe_;
    const std::size_t bands_;
    /// The numbers in a row, in a frame, and in the frames that are handled at once.
    const std::size_t width_;
    const std::size_t frame_;
    const std::uint64_t piece_;
    /// For each place in a frame.
    std::vector<Real> peaks_, floors_, offsets_, scales_;
    const std::vector<Real> cepstrum_;
    Spool spool_;
};

}  // namespace

bool needs_finishing(const ValueRecipe& recipe) {
    return recipe.top_db || recipe.normalization || recipe.offset != 0 || recipe.divisor != 1 ||
           recipe.cepstrum.coefficients > 0;
}

Stage finish_levels(const ValueRecipe& recipe, std::size_t channels, std::size_t bands, Scalar result) {
    const std::vector<double> cepstrum = cepstrum_matrix(recipe.cepstrum, bands);
    if (result == Scalar::f64) return stage_of<LevelFinisher<double>>(recipe, channels, bands, cepstrum);
    return stage_of<LevelFinisher<float>>(recipe, channels, bands, cepstrum);
}

}  // namespace fftpipe
