// What a mistyped word may have meant.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fftpipe {

/// The one of `names` that `typed` most resembles, if any is near. Commands and options also go by the names
/// that librosa, SciPy and torchaudio have for them.
std::optional<std::string> likely_meant(const std::string& typed, const std::vector<std::string>& names);

}  // namespace fftpipe
