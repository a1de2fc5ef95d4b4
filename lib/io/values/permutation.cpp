#include "io/values/permutation.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t tile_side = 32;
constexpr std::uint64_t cache_line_bytes = 64;
constexpr std::uint64_t staging_bytes = 448 << 10;
constexpr std::uint64_t small_piece_bytes = 4 << 20;
constexpr std::uint64_t large_piece_bytes = 64 << 20;
/// Reading over a gap up to this size is cheaper than another system call.
constexpr std::uint64_t bridged_gap_bytes = 4096;

/// Calls `visit(from, to)` with the offsets of each point of `axes`.
template <typename Visit>
void for_each_point(std::span<const StridedAxis> axes, std::uint64_t from, std::uint64_t to,
                    const Visit& visit) {
    if (axes.empty()) return visit(from, to);
    for (std::uint64_t index = 0; index < axes[0].size; ++index) {
        for_each_point(axes.subspan(1), from + index * axes[0].from_stride, to + index * axes[0].to_stride,
                       visit);
    }
}

/// Copies tile by tile, so that both sides use all of each cache line. `Bytes` is 0 for any element size.
template <std::size_t Bytes>
void copy_plane(StridedAxis rows, StridedAxis columns, std::size_t bytes, const std::byte* from,
                std::byte* to) {
    if (columns.size < std::min(rows.size, tile_side)) std::swap(rows, columns);
    for (std::uint64_t top = 0; top < rows.size; top += tile_side) {
        const std::uint64_t bottom = std::min(top + tile_side, rows.size);
        for (std::uint64_t left = 0; left < columns.size; left += tile_side) {
            const std::uint64_t right = std::min(left + tile_side, columns.size);
            for (std::uint64_t row = top; row < bottom; ++row) {
                for (std::uint64_t column = left; column < right; ++column) {
                    std::memcpy(to + row * rows.to_stride + column * columns.to_stride,
                                from + row * rows.from_stride + column * columns.from_stride,
                                Bytes != 0 ? Bytes : bytes);
                }
            }
        }
    }
}

using Four = std::uint32_t __attribute__((vector_size(16)));

/// Four rows of four, in vector registers.
void transpose_square(const std::byte* from, std::uint64_t from_stride, std::byte* to,
                      std::uint64_t to_stride) {
    std::array<Four, 4> rows;
    for (std::size_t i = 0; i < 4; ++i) std::memcpy(&rows[i], from + i * from_stride, sizeof(Four));
    for (int round = 0; round < 2; ++round) {
        const auto [a, b, c, d] = rows;
        rows = {Four{a[0], c[0], a[1], c[1]}, Four{a[2], c[2], a[3], c[3]}, Four{b[0], d[0], b[1], d[1]},
                Four{b[2], d[2], b[3], d[3]}};
    }
    for (std::size_t i = 0; i < 4; ++i) std::memcpy(to + i * to_stride, &rows[i], sizeof(Four));
}

/// `copy_plane<4>`, faster where it transposes dense rows.
void copy_plane_of_floats(StridedAxis rows, StridedAxis columns, std::size_t bytes, const std::byte* from,
                          std::byte* to) {
    const bool transposes = rows.from_stride == bytes && columns.to_stride == bytes;
    const std::uint64_t height = transposes ? rows.size / 4 * 4 : 0, width = columns.size / 4 * 4;
    for (std::uint64_t left = 0; left < width; left += tile_side) {
        for (std::uint64_t row = 0; row < height; row += 4) {
            for (std::uint64_t column = left; column < std::min(left + tile_side, width); column += 4) {
                transpose_square(from + row * bytes + column * columns.from_stride, columns.from_stride,
                                 to + row * rows.to_stride + column * bytes, rows.to_stride);
            }
        }
    }
    copy_plane<4>({height, rows.from_stride, rows.to_stride},
                  {columns.size - width, columns.from_stride, columns.to_stride}, bytes,
                  from + width * columns.from_stride, to + width * columns.to_stride);
    rows.size -= height;
    copy_plane<4>(rows, columns, bytes, from + height * rows.from_stride, to + height * rows.to_stride);
}

auto plane_copier(std::size_t element_bytes) {
    switch (element_bytes) {
        case 1:
            return copy_plane<1>;
        case 2:
            return copy_plane<2>;
        case 4:
            return copy_plane_of_floats;
        case 8:
            return copy_plane<8>;
        case 16:
            return copy_plane<16>;
        default:
            return copy_plane<0>;
    }
}

/// Removes the axis with the shortest stride on one side.
StridedAxis take_densest(std::vector<StridedAxis>& axes, std::uint64_t StridedAxis::*stride) {
    if (axes.empty()) return {};
    const auto densest =
        std::min_element(axes.begin(), axes.end(),
                         [&](const StridedAxis& a, const StridedAxis& b) { return a.*stride < b.*stride; });
    const StridedAxis axis = *densest;
    axes.erase(densest);
    return axis;
}

/// Pieces grow where small ones would pick a few bytes from every page of the input, many times over.
std::uint64_t piece_budget(const StridedAxis& first) {
    const std::uint64_t steps = std::min(bridged_gap_bytes / first.from_stride, first.size / 8);
    return std::clamp(std::max(steps * first.to_stride, items_at_once(1)), small_piece_bytes,
                      large_piece_bytes);
}

void copy_box(std::vector<StridedAxis> axes, std::size_t element_bytes, const std::byte* from,
              std::byte* to) {
    std::erase_if(axes, [](const StridedAxis& axis) { return axis.size == 1; });
    StridedAxis columns = take_densest(axes, &StridedAxis::to_stride);
    if (columns.from_stride == element_bytes && columns.to_stride == element_bytes) {
        element_bytes *= columns.size;
        columns = take_densest(axes, &StridedAxis::to_stride);
    }
    const StridedAxis rows = take_densest(axes, &StridedAxis::from_stride);
    const auto copy = plane_copier(element_bytes);
    for_each_point(axes, 0, 0, [&](std::uint64_t source, std::uint64_t target) {
        copy(rows, columns, element_bytes, from + source, to + target);
    });
}

}  // namespace

void copy_strided(const std::vector<StridedAxis>& axes, std::size_t element_bytes, const std::byte* from,
                  std::byte* to) {
    std::uint64_t bytes = element_bytes;
    for (const StridedAxis& axis : axes) bytes *= axis.size;
    if (bytes < 2 * bytes_worth_a_thread || axes.empty()) return copy_box(axes, element_bytes, from, to);
    const auto cut = std::ranges::max_element(axes, {}, &StridedAxis::size) - axes.begin();
    const std::uint64_t size = axes[cut].size;
    const std::uint64_t tiles = ceil_div(size, tile_side);
    parallel_for(tiles, bytes_worth_a_thread / (bytes / tiles), [&](std::uint64_t first, std::uint64_t end) {
        std::vector<StridedAxis> part = axes;
        first *= tile_side;
        part[cut].size = std::min(end * tile_side, size) - first;
        copy_box(part, element_bytes, from + first * axes[cut].from_stride, to + first * axes[cut].to_stride);
    });
}

Permutation::Permutation(const std::vector<std::uint64_t>& sizes, const std::vector<std::size_t>& order,
                         std::size_t value_bytes)
    : element_bytes(value_bytes) {
    std::vector<std::uint64_t> strides(sizes.size(), value_bytes);
    for (std::size_t index = sizes.size(); index-- > 1;) strides[index - 1] = strides[index] * sizes[index];
    std::uint64_t remaining = product(sizes) * value_bytes;
    for (const std::size_t index : order) {
        if (sizes[index] <= 1) continue;
        remaining /= sizes[index];
        StridedAxis axis{sizes[index], strides[index], remaining};
        if (!axes.empty() && axes.back().from_stride == axis.from_stride * axis.size) {
            axis.size *= axes.back().size;
            axes.pop_back();
        }
        axes.push_back(axis);
    }
    if (axes.empty() || remaining == 0) axes = {{product(sizes), value_bytes, value_bytes}};
}

void Permutation::apply(const std::byte* from, std::byte* to) const {
    copy_strided(axes, element_bytes, from, to);
}

bool keeps_steps_apart(const std::vector<std::uint64_t>& sizes, const std::vector<std::size_t>& order) {
    const auto slowest =
        std::find_if(order.begin(), order.end(), [&](std::size_t i) { return sizes[i] != 1; });
    return sizes.front() == 1 || *slowest == 0;
}

PermutedReader::PermutedReader(StoredBytes& stored, Permutation permutation)
    : stored_(stored), permutation_(std::move(permutation)) {
    const std::uint64_t budget = piece_budget(permutation_.axes.front());
    while (permutation_.axes[cut_axis_].to_stride > budget) ++cut_axis_;
    piece_steps_ = budget / permutation_.axes[cut_axis_].to_stride;
}

std::span<const std::byte> PermutedReader::next() {
    const std::vector<StridedAxis>& axes = permutation_.axes;
    if (position_ == axes.front().size * axes.front().to_stride) return {};
    std::uint64_t offset = 0;
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis <= cut_axis_; ++axis) {
        index = position_ / axes[axis].to_stride % axes[axis].size;
        offset += index * axes[axis].from_stride;
    }
    std::vector<StridedAxis> box(axes.begin() + cut_axis_, axes.end());
    box.front().size = std::min(piece_steps_, box.front().size - index);
    const std::span<std::byte> piece = piece_.take(box.front().size * box.front().to_stride);
    std::sort(box.begin(), box.end(),
              [](const StridedAxis& a, const StridedAxis& b) { return a.from_stride < b.from_stride; });
    gather(std::move(box), offset, piece.data());
    position_ += piece.size();
    return piece;
}

/// `box` is sorted by rising stride in storage. Its densest axes form a run, which takes one read. The runs
/// are packed into the staging buffer and permuted from there, and a box too large for that is halved.
void PermutedReader::gather(std::vector<StridedAxis> box, std::uint64_t offset, std::byte* to) {
    while (box.size() > 1 && box.back().size == 1) box.pop_back();
    std::vector<StridedAxis> staged = box;
    std::uint64_t run_bytes = permutation_.element_bytes;
    std::size_t axis = 0;
    for (; axis < box.size() && box[axis].from_stride <= run_bytes + bridged_gap_bytes; ++axis) {
        run_bytes += (box[axis].size - 1) * box[axis].from_stride;
    }
    std::vector<StridedAxis> runs;
    std::uint64_t bytes = run_bytes + cache_line_bytes;  // keeps runs of 2^k bytes out of one cache set
    for (; axis < box.size(); ++axis) {
        runs.insert(runs.begin(), {box[axis].size, box[axis].from_stride, bytes});
        staged[axis].from_stride = bytes;
        bytes *= box[axis].size;
    }
    if (bytes > staging_bytes) {
        const StridedAxis whole = box.back();
        const std::uint64_t half = whole.size / 2;
        return parallel_for(2, 1, [&](std::uint64_t first, std::uint64_t end) {
            for (std::uint64_t side = first; side < end; ++side) {
                std::vector<StridedAxis> part = box;
                part.back().size = side == 0 ? half : whole.size - half;
                gather(part, offset + side * half * whole.from_stride, to + side * half * whole.to_stride);
            }
        });
    }
    thread_local Scratch memory;
    const std::span<std::byte> staging = memory.take(bytes);
    for_each_point(runs, offset, 0, [&](std::uint64_t source, std::uint64_t target) {
        stored_.read_at(source, staging.subspan(target, run_bytes));
    });
    copy_box(std::move(staged), permutation_.element_bytes, staging.data(), to);
}

}  // namespace fftpipe
