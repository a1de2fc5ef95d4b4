// From the settings of filter and the band of one signal to a filter's design, and its task.
#pragma once

#include "commands/common/frames.hpp"
#include "dsp/fir.hpp"

namespace fftpipe {

struct BandFilter {
    FirDesign design;
    /// 2 where only the positive frequencies of a real signal are kept, so that a tone keeps its amplitude.
    double gain = 1;
    std::uint64_t decimation = 1;
    /// The frequency that `baseband` moves to 0: in cycles per sample, and in the unit of the settings.
    double shift = 0;
    double centre = 0;
};

/// Throws `UsageError` for a band or a transition that does not fit the signal.
BandFilter band_filter(const FilterSettings& settings, const SourceInfo& signal);

/// The signal through that filter, whose `taps` these are, with its delay removed. Of `settings`, it takes
/// the gain, `envelope` and `baseband`.
Task band_task(View signal, const BandFilter& band, std::shared_ptr<const std::vector<double>> taps,
               const FilterSettings& settings, const TaskSetup& setup);

}  // namespace fftpipe
