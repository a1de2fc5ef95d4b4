// Puts the dimensions of a dense array into another order, in memory or from storage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/scratch.hpp"
#include "io/bytes/spool.hpp"

namespace fftpipe {

/// One loop of a copy. Strides are in bytes.
struct StridedAxis {
    std::uint64_t size = 1;
    std::uint64_t from_stride = 0;
    std::uint64_t to_stride = 0;
};

/// Copies an element for each point of `axes`, which may come in any order.
void copy_strided(const std::vector<StridedAxis>& axes, std::size_t element_bytes, const std::byte* from,
                  std::byte* to);

/// NumPy's `ascontiguousarray(transpose(array, order))`, reduced to the fewest loops.
struct Permutation {
    /// `order` may leave out dimensions of size 1.
    Permutation(const std::vector<std::uint64_t>& sizes, const std::vector<std::size_t>& order,
                std::size_t value_bytes);

    bool moves_nothing() const { return axes.size() <= 1; }
    void apply(const std::byte* from, std::byte* to) const;

    std::vector<StridedAxis> axes;  ///< in the result's order
    std::size_t element_bytes;
};

/// Whether `order` permutes each step of the first dimension by itself, so that it can be applied to a
/// stream.
bool keeps_steps_apart(const std::vector<std::uint64_t>& sizes, const std::vector<std::size_t>& order);

/// Yields a permuted array from start to end, in pieces of bounded size.
class PermutedReader {
public:
    PermutedReader(StoredBytes& stored, Permutation permutation);
    /// Valid until the next call, and empty at the end. It holds whole steps of the result's first dimension,
    /// unless one takes megabytes.
    std::span<const std::byte> next();

private:
    void gather(std::vector<StridedAxis> box, std::uint64_t offset, std::byte* to);

    StoredBytes& stored_;
    Permutation permutation_;
    std::size_t cut_axis_ = 0;  ///< a piece is a range of this axis, and all of the later ones
    std::uint64_t piece_steps_ = 1;
    std::uint64_t position_ = 0;  ///< in the result
    Scratch piece_;
};

}  // namespace fftpipe
