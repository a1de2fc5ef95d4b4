#include <ogg/ogg.h>

#include <numeric>

#include "feed.hpp"

namespace {

/// Or no change to a page would get past its checksum.
void mend_ogg_checksums(std::string& file) {
    constexpr std::size_t fixed_bytes = 27;
    for (std::size_t at = file.find("OggS"); at < file.size() && at + fixed_bytes <= file.size();
         at = file.find("OggS", at + 1)) {
        auto* const start = reinterpret_cast<unsigned char*>(&file[at]);
        ogg_page page{start, static_cast<long>(fixed_bytes + start[fixed_bytes - 1]), nullptr, 0};
        if (at + page.header_len > file.size()) return;
        page.body = start + page.header_len;
        page.body_len = std::accumulate(start + fixed_bytes, page.body, 0);
        if (at + page.header_len + page.body_len <= file.size()) ogg_page_checksum_set(&page);
    }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // With no ffmpeg to fall back on, no run starts a process.
    setenv("PATH", "/nonexistent", 1);
    std::string file(data, data + size);
    mend_ogg_checksums(file);
    const std::uint64_t skipped = size % 2 * size * 50;
    return fftpipe::fuzz::feed(file, nullptr, 0, {}, skipped);
}
