// Input beyond these is refused before anything is allocated for it. docs/input.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fftpipe::limits {

/// Channels of a signal, and columns of text.
constexpr std::uint64_t channels = 65536;
/// Dimensions of an array.
constexpr std::size_t rank = 32;
/// Values in an array, a complex one as one. Sizes in bytes then stay far from overflow.
constexpr std::uint64_t values = std::uint64_t{1} << 48;
/// The header of a .npy file or a stream, and a .npy.json file.
constexpr std::size_t header_bytes = 1 << 20;
/// What precedes the samples of an audio file, cover art included.
constexpr std::size_t audio_header_bytes = 64 << 20;
/// A packet of Vorbis or Opus.
constexpr std::size_t audio_packet_bytes = 4 << 20;
/// A .sigmf-meta file, which may hold many annotations.
constexpr std::size_t sigmf_bytes = 256 << 20;
/// A line of text.
constexpr std::size_t line_bytes = 4 << 20;
/// Lines of text above the numbers.
constexpr std::uint64_t preamble_lines = 10000;
/// The factor by which resampling may raise or lower a rate.
constexpr double resampling_ratio = 4096;
/// Channels that are resampled at once. Each has a filter's state.
constexpr std::uint64_t resampled_channels = 256;
/// The length of a window. Longer ones would take gigabytes on the host.
constexpr std::uint64_t frame_length = 1 << 26;
/// Samples from a frame to the next.
constexpr std::uint64_t hop = std::uint64_t{1} << 32;
/// Mel bands, and cepstral coefficients.
constexpr std::uint64_t bands = 4096;

}  // namespace fftpipe::limits
