#include "render/level_grid.hpp"

#include <algorithm>
#include <functional>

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

template <typename Value, typename Merge>
Value* LevelGrid::next_column(std::vector<Value>& columns, std::size_t size, std::uint64_t frames,
                              Merge merge) {
    if (frames_ == frames_per_column_ * 2 * panel_.width) {
        for (int column = 0; column < panel_.width; ++column) {
            const Value* const pair = &columns[2 * size * column];
            std::transform(pair, pair + size, pair + size, &columns[size * column], merge);
        }
        columns.resize(columns.size() / 2);
        frames_per_column_ *= 2;
    }
    if (frames_ % frames_per_column_ == 0) columns.resize(columns.size() + size);
    frames_ += frames;
    return &columns[columns.size() - size];
}

template <typename Real>
void LevelGrid::raise_cells(Level* level, const Real* powers) {
    Level* const levels = bin_levels_.data();
    for (std::size_t i = 0; i < bin_levels_.size(); ++i) levels[i] = level_of(powers[i]);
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

template <typename Real>
void LevelGrid::add(std::span<const Real> powers, std::uint64_t frames) {
    Level* const column =
        next_column(levels_, column_size(), frames, [](Level a, Level b) { return std::max(a, b); });
    for (int channel = 0; channel < channels_; ++channel)
        raise_cells(column + channel * cells_.size(),
                    &powers[powers.size() / channels_ * channel + first_bin_]);
}

template <typename Real>
void LevelGrid::add_sums(std::span<const Real> powers, std::uint64_t frames) {
    const std::size_t bins = bin_levels_.size();
    sums_.reserve(most_sums());
    double* sum = next_column(sums_, bins * channels_, frames, std::plus());
    for (int channel = 0; channel < channels_; ++channel, sum += bins)
        std::transform(sum, sum + bins, &powers[powers.size() / channels_ * channel + first_bin_], sum,
                       std::plus());
}

template void LevelGrid::add(std::span<const float>, std::uint64_t);
template void LevelGrid::add(std::span<const double>, std::uint64_t);
template void LevelGrid::add_sums(std::span<const float>, std::uint64_t);
template void LevelGrid::add_sums(std::span<const double>, std::uint64_t);

void LevelGrid::end_sums() {
    const std::size_t bins = bin_levels_.size();
    levels_.resize(sums_.size() / bins * cells_.size());
    for (std::size_t spectrum = 0; spectrum < sums_.size() / bins; ++spectrum) {
        const std::uint64_t frames_before = spectrum / channels_ * frames_per_column_;
        const auto frames = static_cast<double>(std::min(frames_per_column_, frames_ - frames_before));
        const std::span sums(&sums_[spectrum * bins], bins);
        for (double& sum : sums) sum /= frames;
        raise_cells(&levels_[spectrum * cells_.size()], sums.data());
    }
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
    // A prime, so that the sample wanders through the rows.
    const std::size_t stride = levels_.size() < 4096 ? 1 : 127;
    std::vector<Level> sample;
    for (std::size_t i = 0; i < levels_.size(); i += stride) {
        if (levels_[i] > least) sample.push_back(levels_[i]);
    }
    return sample.empty() ? least : quantile(std::move(sample), share);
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
