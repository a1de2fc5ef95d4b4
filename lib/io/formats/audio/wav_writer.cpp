// libsndfile cannot write WAV to a pipe, and stamps float files with the time of day.
#include <cstring>

#include "core/framing.hpp"
#include "core/thread_pool.hpp"
#include "io/bytes/fields.hpp"
#include "io/formats/audio/audio_writer.hpp"

namespace fftpipe {
namespace {

/// A 32-bit size that is not known, or that the ds64 chunk holds.
constexpr std::uint64_t size_elsewhere = 0xffffffff;

std::string riff_chunk(const char* name, const std::string& body) {
    return name + little_endian(body.size(), 4) + body;
}

std::uint64_t wav_step_bytes(const AudioEncoding& encoding) {
    return std::uint64_t{encoding.channels} * encoding.bits / 8;
}

class WavWriter final : public AudioWriter {
public:
    WavWriter(OutputFile& file, AudioEncoding encoding, std::uint64_t length)
        : file_(file), encoding_(encoding), stated_length_(length) {
        file_.write(wav_header(encoding_, length));
    }

    void write(std::span<const std::byte> samples) override {
        length_ += samples.size() / sizeof(float) / encoding_.channels;
        if (encoding_.bits == 32) return file_.write(samples);
        file_.write(encoding_.bits == 16 ? pack<2>(samples) : pack<3>(samples));
    }

    void finish() override {
        // On a pipe, a header of unknown length stays: readers then take all that follows as samples.
        if (stated_length_ == unknown_size && !file_.is_seekable()) return;
        if (length_ * wav_step_bytes(encoding_) % 2 != 0) file_.write(std::string(1, '\0'));
        if (length_ == stated_length_) return;
        if (!file_.is_seekable()) throw Error(file_.name() + ": the signal did not have its stated length");
        const std::string header = wav_header(encoding_, length_);
        file_.write_at(0, std::as_bytes(std::span(header)));
    }

private:
    template <std::size_t Bytes>
    std::span<const std::byte> pack(std::span<const std::byte> samples) {
        const std::span<std::byte> packed = packed_.take(samples.size() / 4 * Bytes);
        for_each_block(samples.size() / 4, 4, [&](std::uint64_t first, std::uint64_t end) {
            const std::byte* __restrict const from = samples.data();
            std::byte* __restrict const to = packed.data();
            for (std::size_t i = first; i < end; ++i)
                std::memcpy(to + i * Bytes, from + i * 4 + 4 - Bytes, Bytes);
        });
        return packed;
    }

    OutputFile& file_;
    AudioEncoding encoding_;
    std::uint64_t stated_length_;
    std::uint64_t length_ = 0;
    Scratch packed_;
};

}  // namespace

std::string wav_header(const AudioEncoding& encoding, std::uint64_t length) {
    const bool floats = encoding.bits == 32;
    const std::uint64_t step = wav_step_bytes(encoding);
    std::string format = little_endian(floats ? 3 : 1, 2) + little_endian(encoding.channels, 2) +
                         little_endian(encoding.rate, 4) + little_endian(encoding.rate * step, 4) +
                         little_endian(step, 2) + little_endian(encoding.bits, 2);
    format = riff_chunk("fmt ", floats ? format + little_endian(0, 2) : format);
    if (floats) format += riff_chunk("fact", little_endian(std::min(length, size_elsewhere), 4));

    constexpr std::size_t ds64_bytes = 28;
    const bool known = length != unknown_size;
    const std::uint64_t data_bytes = known ? length * step : 0;
    const std::uint64_t riff_bytes = 4 + (8 + ds64_bytes) + format.size() + 8 + data_bytes + data_bytes % 2;
    const bool large = riff_bytes >= size_elsewhere;
    const auto size_field = [&](std::uint64_t size) {
        return little_endian(known && !large ? size : size_elsewhere, 4);
    };
    const std::string sizes =
        large ? riff_chunk("ds64", little_endian(riff_bytes, 8) + little_endian(data_bytes, 8) +
                                       little_endian(length, 8) + little_endian(0, 4))
              : riff_chunk("JUNK", std::string(ds64_bytes, '\0'));
    return (large ? "RF64" : "RIFF") + size_field(riff_bytes) + "WAVE" + sizes + format + "data" +
           size_field(data_bytes);
}

std::unique_ptr<AudioWriter> open_wav_writer(OutputFile& file, AudioEncoding encoding, std::uint64_t length) {
    return std::make_unique<WavWriter>(file, encoding, length);
}

}  // namespace fftpipe
