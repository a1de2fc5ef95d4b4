// Which reader a file gets.
#pragma once

#include "io/source.hpp"

namespace fftpipe {

/// Opens a file of any kind, or standard input for "-". It may be called from many threads at once.
/// Audio, raw and SigMF input and the columns of text are {sample, channel} signals.
/// `reporter` must outlive the source.
std::unique_ptr<Source> open_any_format(const std::string& path, const InputOptions& options,
                                        Reporter& reporter);

/// Every file that opening `path` would read, `path` first. Some may not exist. Only SigMF metadata is read
/// to tell, and a bad file is no error.
std::vector<std::string> files_read_for(const std::string& path);

/// Whether `path` ends in an audio, video, raw-type or .sigmf-meta extension, in any letter case. Only a .ts
/// or .mts file is read to tell.
bool has_signal_extension(const std::string& path);

}  // namespace fftpipe
