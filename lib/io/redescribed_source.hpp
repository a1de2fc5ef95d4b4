#pragma once

#include <functional>
#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// The same bytes in the same steps, with what `change` makes of their description. That is called again
/// at a `FormatChange`.
std::unique_ptr<Source> redescribed(std::unique_ptr<Source> source, std::function<void(SourceInfo&)> change);

}  // namespace fftpipe
