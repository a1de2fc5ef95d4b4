// Compressed audio that is long enough to be decoded in ranges, on several cores.
#pragma once

#include <functional>
#include <map>

#include "inputs.hpp"

namespace fftpipe::test {

/// ffmpeg's options for each. Many channels and a high rate give many ranges for little work.
inline const std::map<std::string, std::string> encodings{
    {"FLAC", "-t 25 -ar 48000 -f flac OUT"},
    {"FLAC of unstated length",
     "-t 3 -af 'pan=7.1|c0=c0|c3=c1|c7=c0' -ar 48000 -sample_fmt s32 -f flac - >OUT"},
    {"FLAC with silence", "-t 40 -af 'volume=0:enable=between(t\\,2\\,30)' -ar 48000 -f flac OUT"},
    {"MP3", "-t 12 -ar 44100 -q:a 4 -f mp3 OUT"},
    {"MP3 of small frames", "-t 22 -ar 24000 -b:a 8k -f mp3 OUT"},
    {"MP2", "-t 12 -ar 48000 -f mp2 OUT"},
    {"Vorbis", "-t 12 -ar 44100 -c:a libvorbis -f ogg OUT"},
    {"Opus", "-t 18 -ar 48000 -c:a libopus -compression_level 0 -f ogg OUT"},
    {"Opus in SILK mode",
     "-t 33 -ar 16000 -c:a libopus -compression_level 0 -application voip -b:a 12k -f ogg OUT"},
};

/// The file of that name in `encodings`: rising tones and noise, so that no stretch is like another.
const std::string& encoded(const std::string& name);

struct Decoded {
    std::string samples;
    std::string remarks;  ///< the warnings and the error
    std::size_t step = 0;
    std::uint64_t skipped = 0;

    bool says(std::string_view text) const { return remarks.find(text) != std::string::npos; }
    std::uint64_t frames() const { return samples.size() / step; }
};

struct Plan {
    std::uint64_t seed = 0;
    std::uint64_t skip = 0;
    /// Is told the frames so far after each read, and ends the reading with false.
    std::function<bool(std::uint64_t)> goes_on = [](std::uint64_t) { return true; };
};

/// Reads anything from a frame to several ranges at a time.
Decoded decode_path(const std::string& path, const Plan& plan = {});

Decoded decode_file(const std::string& bytes, const Plan& plan = {});

/// A pipe that is left open never ends, so `plan` must.
Decoded decode_pipe(const std::string& bytes, const Plan& plan = {}, bool is_left_open = false);

/// All of `encoded(name)`.
const Decoded& decoded(const std::string& name);

/// Where the pages start, or the blocks or frames that have the first one's sync code and format.
std::vector<std::size_t> packet_starts(const std::string& file);

}  // namespace fftpipe::test
