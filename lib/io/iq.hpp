// A radio's recording in a format that knows nothing of complex values or of tuning.
#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// Whether it is real and has two channels, or is an array of two rows or two columns.
bool may_be_iq(const SourceInfo& input);

/// Makes two channels one complex signal, where the options or the input itself say that they are I and Q,
/// and gives that the options' centre frequency. Throws `UsageError` where either does not fit the input.
std::unique_ptr<Source> with_iq_options(std::unique_ptr<Source> source, const InputOptions& options,
                                        Reporter& reporter);

}  // namespace fftpipe
