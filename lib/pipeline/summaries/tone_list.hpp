#pragma once

#include "pipeline/summaries/psd_output.hpp"

namespace fftpipe {

/// Takes the complex spectra of Welch's segments, and writes their strongest tones as CSV.
std::unique_ptr<Sink> open_tone_list(OutputFile file, const Welch& welch, Scalar scalar, Reporter& reporter);

}  // namespace fftpipe
