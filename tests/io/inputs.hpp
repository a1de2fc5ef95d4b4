// Opens made-up input as a user would, by path and by pipe.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "arrays.hpp"
#include "io/bytes/descriptor.hpp"
#include "io/entry.hpp"
#include "signal/selection.hpp"

namespace fftpipe::test {

struct Reading {
    SourceInfo info;
    std::vector<double> values;
    std::string warnings;
    std::string error;

    bool warned(std::string_view text) const { return warnings.find(text) != std::string::npos; }
    doctest::String failure() const { return error.c_str(); }
    std::uint64_t channels() const { return info.array.dimensions.at(1).size; }
};

/// `steps` at a time.
Reading read_path(const std::string& path, const InputOptions& options = {}, const Selection& selection = {},
                  std::size_t steps = 1000);

/// Checks that a file and a pipe give the same.
Reading read_input(const std::string& bytes, const InputOptions& options = {},
                   const Selection& selection = {});

/// A pipe that has a path.
class TestPipe {
public:
    TestPipe();
    std::string path() const { return "/dev/fd/" + std::to_string(reader_.get()); }
    /// False once nobody reads.
    bool send(std::string_view bytes) const;
    void end() { writer_ = Descriptor(); }
    void stop_reading() { reader_ = Descriptor(); }

private:
    Descriptor reader_;
    Descriptor writer_;
};

template <typename Number>
std::string bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Little-endian.
std::string integer_bytes(std::uint64_t value, std::size_t count);

/// Stereo, with a tone on each channel and some noise.
std::vector<std::int16_t> stereo_tones(std::size_t frames);

std::vector<double> at_unit_scale(const std::vector<std::int16_t>& samples);

std::string riff_chunk(const std::string& id, const std::string& body);

/// The header of a stereo WAV file at 8 kHz.
std::string stereo_wav_header(std::uint64_t riff_size, std::uint64_t data_size, int bits = 16,
                              int encoding = 1);

std::string wav_file(const std::string& samples, int bits = 16, int encoding = 1);

constexpr std::size_t clip_frames = 48000;

/// `clip_frames` of `stereo_tones` at 8 kHz. `output` is ffmpeg's arguments, in which OUT is the file.
std::string written_by_ffmpeg(const std::string& output);

}  // namespace fftpipe::test
