// Reduces a stream of power spectra of any length to about a value a pixel. Unless a mean is asked for, every
// reduction is a maximum, so no short or narrow event fades, and the result does not depend on how the frames
// were grouped on the way.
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

    /// In place of `add`, for the mean of each column's frames: takes the sums of their powers.
    template <typename Real>
    void add_sums(std::span<const Real> powers, std::uint64_t frames);
    /// Follows the last of those.
    void end_sums();
    /// The most numbers that they are kept in.
    std::uint64_t most_sums() const { return bin_levels_.size() * channels_ * 2 * panel_.width; }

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
    /// Makes room for the next frames in `columns`, which are of this size, and returns their column.
    template <typename Value, typename Merge>
    Value* next_column(std::vector<Value>& columns, std::size_t size, std::uint64_t frames, Merge merge);
    /// Raises a channel's cells to the powers of its bins, from `first_bin_` on.
    template <typename Real>
    void raise_cells(Level* level, const Real* powers);

    Size panel_;
    int channels_;
    std::size_t first_bin_ = 0;
    std::vector<Cell> cells_;
    std::uint64_t frames_ = 0;
    std::uint64_t frames_per_column_;
    std::vector<Level> bin_levels_;  ///< of the spectrum in hand, from `first_bin_` on
    std::vector<Level> levels_;      ///< by column, channel and cell
    std::vector<double> sums_;       ///< by column, channel and bin
};

}  // namespace fftpipe::render
