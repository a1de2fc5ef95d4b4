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

#define FFTPIPE_TABLE_SLOT(type, name) name,
enum class TableSlot { TABLES(FFTPIPE_TABLE_SLOT) count };
#undef FFTPIPE_TABLE_SLOT
constexpr auto table_slots = static_cast<std::size_t>(TableSlot::count);

struct Table {
    /// Within a plan, tables of equal identity have equal contents, so launches can share them.
    struct Identity {
        TableSlot kind;
        std::vector<std::uint64_t> sizes;
        auto operator<=>(const Identity&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    Identity identity;
    std::size_t bytes = 0;
    /// Writes all of the bytes. The launch and the problem must still exist.
    std::function<void(std::span<std::byte>)> fill;
    /// If not 0, the kernel wants the forward transforms of rows of this many of the complex values.
    std::uint64_t transform_length = 0;
    std::uint64_t transforms = 1;
    std::uint32_t split = 1;  ///< as in `FftProblem`
};

/// By their `TableSlot`. Those that the launch does not read are empty.
std::array<std::optional<Table>, table_slots> tables_of(const Launch& launch, const FftProblem& problem);

}  // namespace fftpipe
