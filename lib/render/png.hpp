#pragma once

#include <string>

#include "render/canvas.hpp"

namespace fftpipe::render {

/// The bytes of an indexed-colour PNG file.
std::string encode_png(const Canvas& canvas);

}  // namespace fftpipe::render
