// `write` fills a file's pages on one core, under a lock on the file. Through a mapping all cores can, but
// that is faster only where the file system caches in huge pages, which no call tells. So both ways are
// timed.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>

namespace fftpipe {

/// Appends large blocks to a new file that no other process can change.
class MappedAppender {
public:
    explicit MappedAppender(int descriptor) : descriptor_(descriptor) {}

    /// Writes `bytes` at the end, or has `write_at` do that, which also reports any error.
    void append(std::span<const std::byte> bytes,
                const std::function<void(std::span<const std::byte>, std::uint64_t offset)>& write_at);
    /// Gives back the space that was set aside past the end. Returns false, with `errno` set, if it cannot.
    bool trim() const;

private:
    struct Trial {
        std::uint64_t bytes = 0;
        std::chrono::duration<double> time{};
    };

    bool prefers_mapping() const;
    bool write_mapped(std::span<const std::byte> bytes);

    const int descriptor_;
    std::uint64_t end_ = 0;
    bool has_reserved_ = false;
    bool can_map_ = true;
    Trial plain_;
    Trial mapped_;
};

}  // namespace fftpipe
