#pragma once

#include "pipeline/summaries/plot.hpp"
#include "pipeline/transforms/stft.hpp"

namespace fftpipe {

struct PsdOptions {
    std::optional<int> axis;
    FrameOptions frames;
    bool detrend = false;
    bool density = true;
    bool decibels = true;
    std::optional<double> floor;
    /// List this many tones in place of the spectrum.
    std::optional<std::uint32_t> peaks;
    PlotOptions plot;
    FrequencyLimits limits;
};

/// Welch's method. Throws `UsageError` for options that the output's format does not have.
Job psd_job(const PsdOptions& psd, JobOptions options);

}  // namespace fftpipe
