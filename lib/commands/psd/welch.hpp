// Welch's average, and what becomes of it.
#pragma once

#include <complex>

#include "commands/common/levels.hpp"
#include "commands/common/plot.hpp"
#include "dsp/octave_bands.hpp"
#include "dsp/weighting.hpp"
#include "signal/part_feeder.hpp"

namespace fftpipe {

inline constexpr Names<Weighting, 2> weighting_names{{{"a", Weighting::a}, {"c", Weighting::c}}};

/// Whether the result is a table of tones rather than levels over frequency.
inline bool lists_tones(const PsdSettings& psd) {
    return psd.peaks || psd.distortion;
}

struct Welch {
    PsdSettings settings;
    const SourceInfo* signal = nullptr;
    Framing framing;
    /// All of them, in rising frequency, or the bands that the device sums them into.
    Dimension bins;
    std::vector<OctaveBand> bands;
    /// The task's own, which may be too long to make twice.
    std::span<const double> window;
    /// What the device gives: complex spectra for `peaks`, and else powers, pooled by this many frames.
    Scalar scalar = Scalar::f32;
    std::uint64_t pool = 1;
    /// With `every`: where the parts end, and their times.
    std::shared_ptr<PartLog> log;
    Dimension parts;
    /// Above 1, the signal is the baseband of a plot's view.
    std::uint64_t decimation = 1;

    bool density() const { return settings.scaling != "spectrum" && bands.empty(); }
    bool decibels() const { return settings.value != "power"; }
    bool holds_maximum() const { return pooling_of(settings.average, Pooling::sum) == Pooling::max; }
    Weighting weighting() const {
        return value_named(weighting_names, settings.weight).value_or(Weighting::none);
    }
    FrequencyLimits limits() const { return {settings.fmin, settings.fmax}; }
    std::uint64_t channels() const { return signal->array.dimensions.back().size; }
    double rate() const { return signal->array.rate.value_or(1); }
    double bin_width() const { return rate() / static_cast<double>(framing.length); }
    /// What a bin's |X|^2 counts for: of a real signal, most stand for their mirror images too.
    double sides_of(std::size_t bin) const {
        return !signal->array.type.complex && bin != 0 && 2 * bin != framing.length ? 2 : 1;
    }
};

/// Of the signal, or of one part of it.
struct Average {
    /// When the part begins.
    std::optional<double> time;
    PartFrames segments;
    /// The mean or the maximum of |X|^2, channel by channel.
    std::vector<double> power;
    /// For `peaks`, each channel's segment with the most power.
    std::vector<std::vector<std::complex<double>>> loudest;
};

/// Turns averages into a result.
class Readout {
public:
    virtual ~Readout() = default;
    virtual void take(const Average& average) = 0;
    virtual void finish(const ArrayInfo& whole) = 0;
};

/// Takes what the device gives, and hands on each average as soon as it is whole.
std::unique_ptr<Sink> open_averager(const Welch& welch, std::unique_ptr<Readout> readout);

Task psd_task(std::unique_ptr<Source> source, PsdSettings psd, const TaskSetup& setup);

}  // namespace fftpipe
