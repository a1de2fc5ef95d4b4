// The setting `with`: how the second signal is read, and how it pairs with the input.
#pragma once

#include "commands/common/frames.hpp"

namespace fftpipe {

/// The help calls the signal `what`.
void describe_with(OptionList& options, std::string& with, std::optional<std::uint32_t>& with_channel,
                   const std::string& what);

struct SecondOptions {
    std::string path;
    /// Its `rate` is the job's in any case.
    Selection selection;
    /// Applies to an array of several axes.
    std::optional<int> axis;
    /// It has to fit in memory as a filter's taps, so it is refused beyond their limits.
    bool as_taps = false;
};

/// It is not opened yet. Throws `UsageError` for an empty path.
std::shared_ptr<SecondSignal> second_signal(const SecondOptions& second, const JobOptions& job);

/// The channels of the result. Throws `UsageError` if the rates differ, or the channels do not pair.
Channels paired_channels(const View& input, const SourceInfo& second, const Channels& second_channels,
                         Reporter& reporter);

}  // namespace fftpipe
