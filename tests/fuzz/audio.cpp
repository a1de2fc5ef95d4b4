#include "feed.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // With no ffmpeg to fall back on, no run starts a process.
    setenv("PATH", "/nonexistent", 1);
    return fftpipe::fuzz::feed("", data, size);
}
