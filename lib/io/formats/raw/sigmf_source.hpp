// A SigMF recording is a pair of files: raw samples, and JSON that describes them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/source.hpp"

namespace fftpipe {

/// Whether `path` has the extension of either file of a SigMF pair.
bool is_sigmf(const std::string& path);

/// The file of the pair that ends in `suffix`, "meta" or "data": in the letter case of `path`, or else with
/// the extension all in one case.
std::string sigmf_companion(const std::string& path, std::string suffix);

/// The metadata and the data of the recording that `path` names, whether or not they can be read.
std::vector<std::string> sigmf_files(const std::string& path);

/// `path` names either file of the pair.
std::unique_ptr<Source> open_sigmf(const std::string& path, const InputOptions& options, Reporter& reporter);

}  // namespace fftpipe
