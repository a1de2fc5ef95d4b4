#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// The length of the first dimension, or `most` if that is less: the same answer for a pipe as for its file.
/// Where the length is unknown it reads that far, and replaces `source` by one that loses nothing.
std::uint64_t look_ahead(std::unique_ptr<Source>& source, std::uint64_t most);

}  // namespace fftpipe
