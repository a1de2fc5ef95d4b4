// The numbers that kernels look up.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "plan/launch.hpp"

namespace fftpipe {

/// In the order of the kernels' parameters.
enum class TableSlot { twiddles, roots, lane_roots, window, halves, chirp, filter, weights, order, bands };
constexpr std::size_t table_slots = 10;

struct Table {
    /// Launches with equal tables have equal contents, so they can share them.
    struct Identity {
        TableSlot kind;
        std::vector<std::uint64_t> sizes;
        auto operator<=>(const Identity&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    Identity identity;
    std::size_t bytes = 0;
    /// Writes all of the bytes. The launch and the problem must still exist.
    std::function<void(std::span<std::byte>)> fill;
    /// If not 0, the kernel wants the forward transform of this many of the complex values.
    std::uint64_t transform_length = 0;
};

std::array<std::optional<Table>, table_slots> tables_of(const Launch& launch, const FftProblem& problem);

}  // namespace fftpipe
