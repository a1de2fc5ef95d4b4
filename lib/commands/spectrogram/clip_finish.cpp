#include "commands/spectrogram/clip_finish.hpp"

#include <algorithm>
#include <limits>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"
#include "dsp/dct.hpp"
#include "io/bytes/spool.hpp"
#include "run/stages.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t level_piece_values = 1 << 16;

template <typename Real>
class LevelFinisher final : public SinkFilter {
public:
    LevelFinisher(std::unique_ptr<Sink> next, const ValueRecipe& recipe, std::size_t channels,
                  std::size_t width)
        : SinkFilter(std::move(next)),
          recipe_(recipe),
          channels_(channels),
          width_(width),
          peaks_(channels * width, std::numeric_limits<Real>::lowest()),
          floors_(channels, std::numeric_limits<Real>::lowest()) {
        const std::vector<double> dct = dct_matrix(width, recipe.mfcc);
        dct_.assign(dct.begin(), dct.end());
    }

    void write(std::span<const std::byte> values) override {
        const std::span levels(reinterpret_cast<const Real*>(values.data()), values.size() / sizeof(Real));
        if (recipe_.top_db) {
            raise_peaks(levels);
            return spool_.append(values);
        }
        pass_levels(levels.size(), [&](std::uint64_t first, std::span<Real> piece) {
            std::copy_n(&levels[first], piece.size(), piece.begin());
        });
    }

    void finish(const ArrayInfo& whole) override {
        if (recipe_.top_db && recipe_.logarithm) {
            set_floors(*recipe_.top_db * recipe_.logarithm->factor / Logarithm{}.factor);
        }
        pass_levels(spool_.size() / sizeof(Real), [&](std::uint64_t first, std::span<Real> piece) {
            spool_.read_at(first * sizeof(Real), std::as_writable_bytes(piece));
        });
        SinkFilter::finish(whole);
    }

private:
    /// A peak for each place in a frame vectorises, where one for each channel would not.
    void raise_peaks(std::span<const Real> levels) {
        Real* const peaks = peaks_.data();
        const std::size_t frame = peaks_.size();
        for (std::size_t start = 0; start < levels.size(); start += frame) {
            for (std::size_t i = 0; i < frame; ++i) peaks[i] = std::max(peaks[i], levels[start + i]);
        }
    }

    void set_floors(double depth) {
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            const Real* const peaks = &peaks_[channel * width_];
            floors_[channel] = static_cast<Real>(*std::max_element(peaks, peaks + width_) - depth);
        }
    }

    /// `fetch` fills a piece with the levels from `first` on.
    void pass_levels(std::uint64_t count,
                     const std::function<void(std::uint64_t first, std::span<Real>)>& fetch) {
        const std::uint64_t piece = (level_piece_values / peaks_.size() + 1) * peaks_.size();
        const auto make = [&](std::uint64_t index, Scratch& memory) {
            const std::size_t rows = std::min(piece, count - index * piece) / width_;
            const std::span<Real> both = memory.take_as<Real>(rows * (width_ + recipe_.mfcc));
            const std::span<Real> levels = both.first(rows * width_);
            fetch(index * piece, levels);
            floor_and_scale(levels);
            if (recipe_.mfcc == 0) return std::as_bytes(levels);
            take_dct(levels, both.subspan(levels.size()));
            return std::as_bytes(both.subspan(levels.size()));
        };
        make_in_order(ceil_div(count, piece), make, [&](auto values) { pass_on(values); });
    }

    void floor_and_scale(std::span<Real> levels) const {
        const auto offset = static_cast<Real>(recipe_.offset);
        const auto scale = static_cast<Real>(recipe_.scale);
        for (std::size_t row = 0; row < levels.size() / width_; ++row) {
            const Real floor = floors_[row % channels_];
            for (Real& level : levels.subspan(row * width_, width_))
                level = (std::max(level, floor) + offset) * scale;
        }
    }

    void take_dct(std::span<const Real> levels, std::span<Real> coefficients) const {
        const std::size_t count = recipe_.mfcc;
        std::ranges::fill(coefficients, 0);
        for (std::size_t row = 0; row < levels.size() / width_; ++row) {
            Real* __restrict const sums = &coefficients[row * count];
            for (std::size_t i = 0; i < width_; ++i) {
                const Real level = levels[row * width_ + i];
                const Real* const weights = &dct_[i * count];
                for (std::size_t k = 0; k < count; ++k) sums[k] += level * weights[k];
            }
        }
    }

    const ValueRecipe recipe_;
    const std::size_t channels_;
    const std::size_t width_;
    std::vector<Real> peaks_;
    std::vector<Real> floors_;
    std::vector<Real> dct_;
    Spool spool_;
};

}  // namespace

bool needs_finishing(const ValueRecipe& recipe) {
    return recipe.top_db || recipe.offset != 0 || recipe.scale != 1 || recipe.mfcc > 0;
}

Stage finish_levels(const ValueRecipe& recipe, std::size_t channels, std::size_t width, Scalar result) {
    if (result == Scalar::f64) return stage_of<LevelFinisher<double>>(recipe, channels, width);
    return stage_of<LevelFinisher<float>>(recipe, channels, width);
}

}  // namespace fftpipe
