#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/array_info.hpp"

namespace fftpipe {

enum class SourceKind { audio, raw, array, text, stream };

struct SourceInfo {
    std::string name;  ///< for messages: the path, or "standard input"
    SourceKind kind = SourceKind::raw;
    /// The first dimension's size is exact or unknown, never a guess. It and the parameters'
    /// `signal_length` are final once `read` has returned 0.
    ArrayInfo array;
    /// The array held integers, which were converted without rescaling.
    bool unscaled_integers = false;
    /// A guess at the first dimension, fit for progress and the choice of a device only.
    std::optional<std::uint64_t> size_hint;
};

class Source {
public:
    virtual ~Source() = default;
    virtual const SourceInfo& info() const = 0;
    /// Fills `buffer` with whole steps of the first dimension, and returns the bytes written: 0 at the end.
    /// It waits for the first step, and returns early rather than wait long for more of a live input.
    /// Values are finite; NaN, infinity, damage and an input with no values throw `Error`.
    virtual std::size_t read(std::span<std::byte> buffer) = 0;
};

}  // namespace fftpipe
