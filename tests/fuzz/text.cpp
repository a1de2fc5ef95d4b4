#include "feed.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fftpipe::fuzz::feed("", data, size, {.from = "text", .column = "2"});
    return fftpipe::fuzz::feed("", data, size, {.from = "text"});
}
