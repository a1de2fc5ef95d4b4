#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/array_info.hpp"
#include "io/values/transposer.hpp"

namespace fftpipe {

/// Passes a sink's values on in another order of their dimensions: at once where the first dimension stays
/// first, and else at the end.
class ReorderingWriter {
public:
    using Consumer = Transposer::Consumer;

    /// `order` may leave out dimensions of size 1. A block layout needs the last dimension to stay last.
    /// A `placer` may get the values in the consumer's stead, which spares a spool.
    ReorderingWriter(const ArrayInfo& array, std::vector<std::size_t> order, Consumer consumer,
                     Transposer::Placer placer = {});

    /// Whether values reach the consumer before `finish`.
    bool streams() const { return !spool_ && !transposer_; }
    void write(std::span<const std::byte> steps);
    void finish(const ArrayInfo& whole);

private:
    void write_permuted(std::span<const std::byte> steps);

    std::vector<std::uint64_t> sizes_;
    std::vector<std::size_t> order_;
    std::size_t value_bytes_;
    std::uint64_t step_bytes_;
    Consumer consumer_;
    std::optional<Spool> spool_;
    std::optional<Transposer> transposer_;
    std::vector<std::byte> partial_;  ///< the start of a step
};

}  // namespace fftpipe
