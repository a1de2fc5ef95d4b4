#pragma once

#include <memory>
#include <vector>

#include "io/source.hpp"

namespace fftpipe {

/// One dimension of a reordered flow. It merges the source's `dimensions`, slowest first; with none its size
/// is 1.
struct DimensionGroup {
    Role role = Role::other;
    std::vector<std::size_t> dimensions;
};

/// Makes `source` flow as `groups`. Dimensions of size 1 may be left out, and all others appear once.
/// A (channels, samples) array in C order becomes a signal through {{sample, {1}}, {channel, {0}}}.
///
/// It costs nothing where no value moves, and streams where the first dimension stays first. Otherwise it
/// reads an array file out of order, and spools any other source before it returns. Memory stays flat. Values
/// that move come out interleaved. `numpy_order` and the parameters' axes follow their dimensions.
std::unique_ptr<Source> reorder(std::unique_ptr<Source> source, const std::vector<DimensionGroup>& groups);

/// Makes complex values of a real `source` whose dimension `parts` holds the real and the imaginary part.
/// `result` describes them: it has the other dimensions, in the same order.
std::unique_ptr<Source> interleave(std::unique_ptr<Source> source, std::size_t parts, ArrayInfo result);

}  // namespace fftpipe
