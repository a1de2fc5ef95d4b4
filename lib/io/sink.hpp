#pragma once

#include <cstddef>
#include <span>

#include "core/array_info.hpp"

namespace fftpipe {

/// A sink that is destroyed before `finish` returns leaves no file behind, and keeps an earlier one.
class Sink {
public:
    virtual ~Sink() = default;
    /// Takes whole runs of the last dimension. What can stream reaches a pipe before this returns.
    virtual void write(std::span<const std::byte> values) = 0;
    /// `whole` is what the sink was opened with, now with the first dimension and the signal's length known.
    virtual void finish(const ArrayInfo& whole) = 0;
};

}  // namespace fftpipe
