#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/scratch.hpp"
#include "io/bytes/spool.hpp"

namespace fftpipe {

/// Makes the first dimension of a flow the last, for an array of many short steps, such as frames of mel
/// bands. Each value of a step then has a long row. Blocks of steps are transposed while they are in the
/// cache, and give a run of each row.
class Transposer {
public:
    using Consumer = std::function<void(std::span<const std::byte>)>;
    /// Puts bytes at an offset in the result.
    using Placer = std::function<void(std::uint64_t, std::span<const std::byte>)>;

    /// Whether it does `order`, in runs that are long enough.
    static bool suits(const std::vector<std::size_t>& order, std::uint64_t step_bytes);

    /// With `placer` and a known first size, runs go straight to their place. Otherwise they wait in a spool.
    Transposer(std::vector<std::uint64_t> sizes, std::vector<std::size_t> order, std::size_t value_bytes,
               Placer placer);

    /// Takes whole steps.
    void write(std::span<const std::byte> steps);
    /// Gives `consumer` the result, unless it has been placed.
    void finish(const Consumer& consumer);

private:
    /// Of the steps that wait in `block_`.
    std::span<const std::byte> transposed_block();
    void store_block();
    void read_rows(const Consumer& consumer);

    std::vector<std::uint64_t> sizes_;
    std::vector<std::size_t> order_;
    std::size_t value_bytes_;
    Placer placer_;
    std::uint64_t rows_ = 1;
    std::uint64_t block_steps_;
    std::uint64_t steps_waiting_ = 0;
    std::uint64_t steps_stored_ = 0;
    Scratch block_;
    Scratch transposed_;
    Spool spool_;
};

}  // namespace fftpipe
