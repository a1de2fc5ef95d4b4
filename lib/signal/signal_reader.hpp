#pragma once

#include <memory>
#include <span>

#include "io/source.hpp"

namespace fftpipe {

/// Reads a signal into a buffer of its own, as `scalar`.
class SignalReader {
public:
    SignalReader(std::shared_ptr<Source> signal, Scalar scalar)
        : signal_(std::move(signal)), scalar_(scalar) {}

    /// Up to `samples` samples from one read of the source, so a live one holds nothing back. Empty at the
    /// end.
    std::span<const std::byte> read(std::size_t samples);

private:
    std::shared_ptr<Source> signal_;
    Scalar scalar_;
    Scratch stored_;
    Scratch converted_;
};

}  // namespace fftpipe
