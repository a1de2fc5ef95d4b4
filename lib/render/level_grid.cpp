#include "render/level_grid.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe::render {
namespace {

/// What a pixel shows: the greatest of the values from `first` to `last`, or where none falls into the pixel,
/// a blend of those two with `weight` 256ths of the last.
struct Tap {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    int weight = 0;
};

/// `places` rise, and count pixels.
std::vector<Tap> taps_for(const std::vector<double>& places, int pixels) {
    std::vector<Tap> taps;
    const auto count = static_cast<std::uint32_t>(places.size());
    std::uint32_t next = 0;
    while (next < count && places[next] < 0) ++next;
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const std::uint32_t first = next;
        while (next < count && places[next] < pixel + 1) ++next;
        if (next > first) {
            taps.push_back({first, next - 1});
        } else if (next == 0 || next == count) {
            taps.push_back({std::min(next, count - 1), std::min(next, count - 1)});
        } else {
            const double share = (pixel + 0.5 - places[next - 1]) / (places[next] - places[next - 1]);
            taps.push_back({next - 1, next, std::max(1, static_cast<int>(share * 256))});
        }
    }
    return taps;
}

int blend(int from, int to, int weight) {
    return from + ((to - from) * weight >> 8);
}

/// The palette entry of each level from `floor` to `top`.
std::vector<std::uint8_t> shades_of(const Shading& shading, int floor, int top) {
    std::vector<std::uint8_t> shades;
    for (int level = floor; level <= top; ++level) {
        const double above_floor = decibels_of(static_cast<Level>(level)) - shading.floor;
        shades.push_back(shading.colors.at(level == floor ? 0 : above_floor / (shading.top - shading.floor)));
    }
    return shades;
}

void keep_greatest(std::span<Level> kept, const Level* others) {
    for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = std::max(kept[i], others[i]);
}

}  // namespace

LevelGrid::LevelGrid(const std::vector<double>& bin_positions, int channels, Size panel,
                     std::uint64_t least_frames)
    : panel_(panel), channels_(channels), frames_per_column_(frames_per_column(least_frames, panel.width)) {
    while (first_bin_ + 1 < bin_positions.size() && bin_positions[first_bin_ + 1] <= 0) ++first_bin_;
    for (std::size_t bin = first_bin_; bin < bin_positions.size(); ++bin) {
        const double position = std::max(bin_positions[bin], -1.0);
        const bool in_view = position >= 0 && position <= 1;
        const double row = in_view ? pixel_at(position, panel.height) + 0.5 : position * panel.height;
        if (cells_.empty() || cells_.back().row != row) cells_.push_back({.row = row});
        cells_.back().end_bin = bin + 1;
        if (position >= 1) break;
    }
    bin_levels_.resize(cells_.back().end_bin - first_bin_);
    levels_.reserve(column_size() * 2 * panel.width);
}

std::uint64_t LevelGrid::frames_per_column(std::uint64_t frames, int width) {
    return std::bit_ceil(ceil_div(frames, 2 * width));
}

template <typename Real>
void LevelGrid::add(std::span<const Real> powers, std::uint64_t frames) {
    if (frames_ == frames_per_column_ * 2 * panel_.width) merge_columns();
    if (frames_ % frames_per_column_ == 0) levels_.resize(levels_.size() + column_size());
    frames_ += frames;

    Level* level = &levels_[levels_.size() - column_size()];
    const std::size_t bins = powers.size() / channels_;
    for (const Real* spectrum = powers.data(); spectrum != powers.data() + powers.size(); spectrum += bins) {
        Level* const levels = bin_levels_.data();
        for (std::size_t i = 0; i < bin_levels_.size(); ++i) levels[i] = level_of(spectrum[first_bin_ + i]);
        std::size_t bin = 0;
        for (const Cell& cell : cells_) {
            // Most cells have one bin or two, which this takes without a branch.
            const std::size_t last = cell.end_bin - first_bin_ - 1;
            Level greatest = std::max({*level, levels[bin], levels[last]});
            while (++bin < last) greatest = std::max(greatest, levels[bin]);
            bin = last + 1;
            *level++ = greatest;
        }
    }
}

template void LevelGrid::add(std::span<const float>, std::uint64_t);
template void LevelGrid::add(std::span<const double>, std::uint64_t);

void LevelGrid::merge_columns() {
    const std::size_t size = column_size();
    for (std::size_t column = 0; column < column_count() / 2; ++column) {
        const std::span merged(&levels_[column * size], size);
        if (column > 0) std::copy_n(&levels_[2 * column * size], size, merged.begin());
        keep_greatest(merged, &levels_[(2 * column + 1) * size]);
    }
    levels_.resize(levels_.size() / 2);
    frames_per_column_ *= 2;
}

Level LevelGrid::peak() const {
    const auto below = [&](double row) {
        return std::count_if(cells_.begin(), cells_.end(), [&](const Cell& cell) { return cell.row < row; });
    };
    const std::ptrdiff_t end = std::max<std::ptrdiff_t>(below(panel_.height), 1);
    const std::ptrdiff_t begin = std::min(below(1), end - 1);
    Level peak = 0;
    for (auto spectrum = levels_.begin(); spectrum != levels_.end(); spectrum += std::ssize(cells_)) {
        for (std::ptrdiff_t cell = begin; cell < end; ++cell) peak = std::max(peak, spectrum[cell]);
    }
    return peak;
}

Level LevelGrid::quantile_above(Level least, double share) const {
    constexpr std::size_t stride = 127;  // a prime, so that the sample wanders through the rows
    std::vector<Level> sample;
    for (std::size_t i = 0; i < levels_.size(); i += stride) {
        if (levels_[i] > least) sample.push_back(levels_[i]);
    }
    if (sample.empty()) return least;
    const auto wanted =
        sample.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sample.size() - 1));
    std::nth_element(sample.begin(), wanted, sample.end());
    return *wanted;
}

void LevelGrid::paint(Canvas& canvas, Rect area, int channel, const Shading& shading, double first,
                      double last) const {
    std::vector<double> places;
    for (std::uint64_t start = 0; start < frames_; start += frames_per_column_) {
        const double middle = static_cast<double>(2 * start + frames_per_column_ - 1) / 2;
        places.push_back(pixel_at((middle - first) / (last - first), area.width) + 0.5);
    }
    const std::vector<Tap> column_taps = taps_for(places, area.width);
    places.clear();
    for (const Cell& cell : cells_) places.push_back(cell.row * area.height / panel_.height);
    const std::vector<Tap> row_taps = taps_for(places, area.height);

    const int floor = level_of_decibels(shading.floor);
    const int top = level_of_decibels(shading.top);
    const std::vector<std::uint8_t> shades = shades_of(shading, floor, top);
    const auto column_at = [&](std::size_t index) {
        return &levels_[index * column_size() + channel * cells_.size()];
    };
    const std::ptrdiff_t stride = canvas.size().width;
    std::vector<Level> column(cells_.size());
    for (int x = 0; x < area.width; ++x) {
        const Tap tap = column_taps[x];
        std::copy_n(column_at(tap.first), column.size(), column.begin());
        if (tap.weight == 0) {
            for (std::size_t index = tap.first + 1; index <= tap.last; ++index)
                keep_greatest(column, column_at(index));
        } else {
            const Level* later = column_at(tap.last);
            for (std::size_t i = 0; i < column.size(); ++i)
                column[i] = blend(column[i], later[i], tap.weight);
        }
        // Raw pointers, since a byte's store may alias a vector's own, and would have it loaded anew.
        const Level* levels = column.data();
        const std::uint8_t* shade = shades.data();
        std::uint8_t* pixel = canvas.row(area.bottom() - 1) + area.x + x;
        std::ptrdiff_t offset = 0;
        for (const Tap& row : row_taps) {
            pixel[offset] =
                shade[std::clamp(blend(levels[row.first], levels[row.last], row.weight), floor, top) - floor];
            offset -= stride;
        }
    }
}

}  // namespace fftpipe::render
