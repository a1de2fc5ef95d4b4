// A signal through an FIR filter on the device: what convolve, correlate and filter share.
#pragma once

#include "commands/common/frames.hpp"
#include "signal/block_feeder.hpp"

namespace fftpipe {

/// `gain`, the selection, and which of the shared settings are of use.
void describe_fir(OptionList& options, double& gain, std::optional<int>& axis, JobSettings& shared);

/// A job that writes a signal, with `checked_options`. Throws `UsageError` for those that no filter has.
JobDefinition fir_job(const JobOptions& options);

struct FirWork {
    Filter filter;
    Stretch stretch;
    /// Of the result.
    Channels channels;
    /// The setting, in decibels.
    double gain = 0;
    /// What to keep of a complex result.
    Value value = Value::complex;
    /// Moves a complex result up in frequency, by these cycles per sample of the input.
    double shift = 0;
    /// For an input that states none.
    std::optional<double> rate;
};

double gain_of(double decibels);

/// The filtered {sample, channel} signal, with a warning where it is audio and exceeds full scale.
Task fir_task(std::unique_ptr<Source> signal, const FirWork& work, const TaskSetup& setup);

}  // namespace fftpipe
