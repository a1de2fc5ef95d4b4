// A frequency response from sums of cross spectra, and what becomes of it.
#pragma once

#include <complex>

#include "commands/common/plot.hpp"

namespace fftpipe {

/// At one frequency. Both are 0 where the stimulus has no power.
struct ResponseBin {
    std::complex<double> response;
    double coherence = 0;

    /// No response at all gets the level of the smallest normal f32, as in psd.
    double gain_db() const;
    double phase_degrees() const;
};

struct Measurement {
    TransferSettings settings;
    /// The stimulus and the response side by side.
    const SourceInfo* signal = nullptr;
    Framing framing;
    /// Of the device's sums.
    Scalar precision = Scalar::f32;
    /// All of them, in rising frequency.
    Dimension bins;
    /// Those that are kept.
    std::uint64_t first_bin = 0;
    std::uint64_t kept_bins = 0;
    /// The input's number for the channel of the first pair, from 1.
    std::uint32_t first_channel = 1;
    std::uint32_t pairs = 1;

    FrequencyLimits limits() const { return {settings.fmin, settings.fmax}; }
    /// Known once the signal has ended.
    std::uint64_t segments() const { return framing.frames_of(signal->array.dimensions.front().size); }
};

/// Takes the device's sums, and at the end passes on the kept `ResponseBin`s of each pair, in one write.
Stage estimate_response(const Measurement& measurement, Reporter& reporter);

inline std::span<const ResponseBin> response_bins(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const ResponseBin*>(bytes.data()), bytes.size() / sizeof(ResponseBin)};
}

/// Each of these takes that write. The first passes on the complex response or the coherence, as `type`.
Stage response_as_numbers(SampleType type);
std::unique_ptr<Sink> open_response_table(OutputFile file, const Measurement& measurement);
std::unique_ptr<Sink> open_bode_plot(OutputFile file, const Measurement& measurement);

}  // namespace fftpipe
