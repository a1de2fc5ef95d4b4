#pragma once

#include "pipeline/summaries/plot.hpp"
#include "pipeline/transforms/spectrogram.hpp"

namespace fftpipe {

struct PictureOptions {
    PlotOptions plot;
    std::optional<std::string> colormap;
    bool bare = false;
    /// In characters. If set, the picture is text for a terminal of this size rather than a PNG.
    std::optional<render::Size> terminal;

    bool any() const { return plot.any() || colormap || bare; }
};

/// A spectrogram as a picture. Throws `UsageError` for options that only numbers have.
Job picture_job(const SpectrogramOptions& spectrogram, const PictureOptions& picture, JobOptions options);

}  // namespace fftpipe
