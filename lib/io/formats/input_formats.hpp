// Which reader a file gets.
#pragma once

#include "io/bytes/descriptor.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// Opens a file of any kind, or standard input for "-". It may be called from many threads at once.
/// Audio, raw and SigMF input and the columns of text are {sample, channel} signals.
/// `reporter` must outlive the source.
std::unique_ptr<Source> open_any_format(const std::string& path, const InputOptions& options,
                                        Reporter& reporter);

/// The same for a part of a file, which has no files beside it. The extension of `name` counts.
std::unique_ptr<Source> open_any_format(const FilePart& part, const std::string& name,
                                        const InputOptions& options, Reporter& reporter);

/// Every file that opening `path` would read, `path` first. Some may not exist. Only SigMF metadata is read
/// to tell, and a bad file is no error.
std::vector<std::string> files_read_for(const std::string& path);

/// Whether `name` ends in an audio, video or raw-type extension, in any letter case.
bool has_signal_extension(const std::string& name);

/// The same, or it is SigMF's metadata or MPEG-TS. Only a .ts or .mts file is read to tell.
bool is_signal_file(const std::string& path);

}  // namespace fftpipe
