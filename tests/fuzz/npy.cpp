#include "feed.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fftpipe::fuzz::feed("\x93NUMPY", data, size);
}
