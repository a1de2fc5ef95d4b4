#pragma once

#include "pipeline/transforms/stft.hpp"

namespace fftpipe {

/// The options that were given. Each wins over the input's parameters.
struct IstftOptions {
    FrameOptions frames;
    /// Of the signal.
    std::optional<std::uint64_t> length;
};

Task istft_task(std::unique_ptr<Source> source, const IstftOptions& istft, const JobOptions& options,
                Reporter& reporter);

}  // namespace fftpipe
