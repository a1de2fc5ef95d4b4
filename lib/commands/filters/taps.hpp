// A second signal as a filter.
#pragma once

#include <mutex>

#include "commands/filters/fir_task.hpp"

namespace fftpipe {

struct Taps {
    SourceInfo signal;
    Channels channels;
    Filter filter;
    /// The largest magnitude of a number.
    double peak = 0;

    /// What filters `input` with these, but for its stretch. `gain` is in decibels. Throws `UsageError` if
    /// the two do not pair.
    FirWork work_on(const View& input, double gain, const TaskSetup& setup) const;
};

/// Reads the taps when a task first needs them, and gives all tasks the same.
class SharedTaps {
public:
    /// `matched` taps are reversed and conjugated, which makes a convolution a correlation.
    SharedTaps(std::shared_ptr<const SecondSignal> signal, bool matched)
        : signal_(std::move(signal)), matched_(matched) {}

    const Taps& get(Reporter& reporter);

private:
    const std::shared_ptr<const SecondSignal> signal_;
    const bool matched_;
    std::mutex mutex_;
    std::optional<Taps> taps_;
};

}  // namespace fftpipe
