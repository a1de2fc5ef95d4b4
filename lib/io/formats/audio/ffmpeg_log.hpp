// ffmpeg writes bare samples, and passes over gaps, damage and changes of rate. Its log tells of them all:
// a filter adds a line for each packet, before that packet's samples are written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/formats/audio/child_process.hpp"

namespace fftpipe::audio {

/// What ffmpeg complained of between two packets.
struct Complaints {
    /// The first one that is an error. Empty for none.
    std::string error;
    /// A packet could not be decoded, or has a wrong checksum.
    bool spoilt = false;
    /// The input seemed to end within a packet.
    bool cut = false;
};

struct DecodedPacket {
    Complaints before;
    double seconds = 0;  ///< its timestamp, from an arbitrary origin
    std::uint32_t rate = 0;
    std::uint32_t channels = 0;
    std::uint32_t frames = 0;
};

class FfmpegLog {
public:
    /// The value of ffmpeg's -af that makes it log what is read here. `relabels` gives all packets one
    /// nominal rate, which keeps ffmpeg from resampling any.
    static std::string filters(bool relabels);

    explicit FfmpegLog(ChildProcess& ffmpeg) : ffmpeg_(ffmpeg) {}

    /// Nothing if no more has been logged so far.
    std::optional<DecodedPacket> next_packet();

    /// Since the last packet.
    const Complaints& complaints() const { return complaints_; }
    /// The first error before any packet was decoded.
    const std::string& opening_error() const { return opening_error_; }
    std::size_t audio_tracks() const { return audio_tracks_; }
    /// Once ffmpeg has ended: whether it left much of a file of `bytes` bytes unread, and had no reason to.
    bool left_much_unread(std::uint64_t bytes) const;

private:
    void take_format(std::string_view line);
    void take_remark(std::string_view line);

    ChildProcess& ffmpeg_;
    std::string text_;
    std::size_t taken_ = 0;  ///< of `text_`
    bool decoding_ = false;
    std::uint32_t rate_ = 0;  ///< this and the next two are logged only when they change
    std::uint32_t channels_ = 0;
    std::uint32_t frames_ = 0;
    Complaints complaints_;
    std::string opening_error_;
    std::size_t audio_tracks_ = 0;
    bool may_skip_ = false;  ///< the file holds more than the audio
    bool has_second_index_ = false;
    std::optional<std::uint64_t> bytes_read_;
};

}  // namespace fftpipe::audio
