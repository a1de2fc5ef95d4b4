// Welch's average, and what becomes of it.
#pragma once

#include "commands/common/plot.hpp"

namespace fftpipe {

struct Welch {
    PsdSettings settings;
    const SourceInfo* signal = nullptr;
    Framing framing;
    /// All of them, in rising frequency.
    Dimension bins;
    /// The task's own, which may be too long to make twice.
    std::span<const double> window;

    bool density() const { return settings.scaling != "spectrum"; }
    bool decibels() const { return settings.value != "power"; }
    FrequencyLimits limits() const { return {settings.fmin, settings.fmax}; }
    std::uint64_t channels() const { return signal->array.dimensions.back().size; }
    /// Known once the signal has ended.
    std::uint64_t segments() const { return framing.frames_of(signal->array.dimensions.front().size); }
};

/// Takes the device's sums of |X|^2, and at the end passes on SciPy's values for the bins of `output`, which
/// start at `first_bin`.
Stage average_powers(const Welch& welch, Scalar sums, const ArrayInfo& output, std::uint64_t first_bin);

/// Takes those values, as doubles.
std::unique_ptr<Sink> open_psd_plot(OutputFile file, const Welch& welch);

/// Takes the complex spectra of the segments, and writes their strongest tones as CSV.
std::unique_ptr<Sink> open_tone_list(OutputFile file, const Welch& welch, Scalar scalar, Reporter& reporter);

}  // namespace fftpipe
