// Reduces a stream of power spectra of any length to about a value a pixel. Every reduction is a maximum, so
// no short or narrow event fades, and the result does not depend on how the frames were grouped on the way.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/canvas.hpp"
#include "render/level.hpp"

namespace fftpipe::render {

/// The colours for the levels from `floor` to `top` decibels.
struct Shading {
    Ramp colors;
    double floor = 0;
    double top = 0;
};

class LevelGrid {
public:
    /// `bin_positions` rise, and tell where each value of a spectrum lies on the frequency axis, which runs
    /// from 0 to 1. `panel` is the size of one channel's picture. `least_frames` only saves work.
    LevelGrid(const std::vector<double>& bin_positions, int channels, Size panel,
              std::uint64_t least_frames = 0);

    /// A power of two. It doubles, as the columns merge in pairs, whenever they get too many.
    static std::uint64_t frames_per_column(std::uint64_t frames, int width);

    /// Takes the greatest powers of the next `frames` frames, channel by channel. They lie within one column.
    template <typename Real>
    void add(std::span<const Real> powers, std::uint64_t frames);

    int channels() const { return channels_; }
    /// The highest level in view, but for the bottom row, where a mere offset may outshine the signal.
    Level peak() const;
    /// About the level that `share` of those above `least` stay under, or `least` if hardly any is above it.
    Level quantile_above(Level least, double share) const;

    /// `area` shows the frames from `first` to `last`, which count as points in time: frame k lies at k.
    void paint(Canvas& canvas, Rect area, int channel, const Shading& shading, double first,
               double last) const;

private:
    /// The bins that fall into one row of pixels, or a bin just out of view.
    struct Cell {
        std::size_t end_bin = 0;
        double row = 0;
    };

    std::size_t column_size() const { return cells_.size() * channels_; }
    std::size_t column_count() const { return levels_.size() / column_size(); }
    void merge_columns();

    Size panel_;
    int channels_;
    std::size_t first_bin_ = 0;
    std::vector<Cell> cells_;
    std::uint64_t frames_ = 0;
    std::uint64_t frames_per_column_;
    std::vector<Level> bin_levels_;  ///< of the spectrum in hand, from `first_bin_` on
    std::vector<Level> levels_;      ///< by column, channel and cell
};

}  // namespace fftpipe::render
