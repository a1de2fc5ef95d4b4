#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/scratch.hpp"
#include "io/bytes/spool.hpp"

namespace fftpipe {

/// Makes the first dimension of a flow the last, for an array of many short steps, such as frames of mel
/// bands. Each value of a step then has a long row, which is gathered and stored in runs.
class Transposer {
public:
    using Consumer = std::function<void(std::span<const std::byte>)>;

    /// Somewhere that takes the result in any order.
    struct Placer {
        /// The offset of the result's first byte there.
        std::uint64_t start = 0;
        std::function<void(std::uint64_t offset, std::span<const std::byte>)> put;
    };

    /// Whether it does `order`, in runs that are long enough.
    static bool suits(const std::vector<std::size_t>& order, std::uint64_t step_bytes);

    /// With a placer and a known first size, runs go straight to their place. Otherwise they wait in a spool.
    Transposer(std::vector<std::uint64_t> sizes, std::vector<std::size_t> order, std::size_t value_bytes,
               Placer placer);

    /// Takes whole steps.
    void write(std::span<const std::byte> steps);
    /// Gives `consumer` the result, unless it has been placed.
    void finish(const Consumer& consumer);

private:
    std::span<const std::byte> transposed(std::span<const std::byte> steps);
    void add_to_rows(std::span<const std::byte> steps);
    void add_to_row(std::uint64_t row, std::span<const std::byte> values);
    std::uint64_t start_of(std::uint64_t row) const;
    /// Stores the run that ends `end` bytes into the row.
    void store_run(std::uint64_t row, std::uint64_t end);
    void read_rows(const Consumer& consumer);

    std::vector<std::uint64_t> sizes_;
    std::vector<std::size_t> order_;
    std::size_t value_bytes_;
    Placer placer_;
    std::uint64_t rows_;
    std::uint64_t run_bytes_;
    /// The steps so far, while they are few enough to be transposed at once.
    Scratch head_;
    std::uint64_t head_bytes_ = 0;
    /// What each row has had since then.
    std::uint64_t row_bytes_ = 0;
    Scratch transposed_;
    Scratch runs_;
    Spool spool_;
};

}  // namespace fftpipe
