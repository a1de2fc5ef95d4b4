#include <sndfile.h>

#include <algorithm>
#include <cstdio>
#include <exception>

#include "io/audio_writer.hpp"

namespace fftpipe {
namespace {

class FlacWriter final : public AudioWriter {
public:
    FlacWriter(OutputFile& file, AudioEncoding encoding) : file_(file) {
        // The length and the checksum come first in the file, and many readers need them.
        file_.make_seekable();
        SF_INFO info{};
        info.samplerate = static_cast<int>(encoding.rate);
        info.channels = static_cast<int>(encoding.channels);
        info.format = SF_FORMAT_FLAC | (encoding.bits == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24);
        SF_VIRTUAL_IO callbacks{size_callback, seek_callback, nullptr, write_callback, tell_callback};
        encoder_.reset(sf_open_virtual(&callbacks, SFM_WRITE, &info, this));
        if (!encoder_)
            throw Error(file_.name() + ": libsndfile cannot write this FLAC file. Write a .wav file");
    }

    void write(std::span<const std::byte> samples) override {
        const auto count = static_cast<sf_count_t>(samples.size() / sizeof(int));
        const sf_count_t written =
            sf_write_int(encoder_.get(), reinterpret_cast<const int*>(samples.data()), count);
        if (failure_) std::rethrow_exception(failure_);
        if (written != count) throw Error(file_.name() + ": " + sf_strerror(encoder_.get()));
    }

    void finish() override {
        encoder_.reset();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    static FlacWriter& self(void* writer) { return *static_cast<FlacWriter*>(writer); }
    static sf_count_t size_callback(void* writer) { return self(writer).size_; }
    static sf_count_t tell_callback(void* writer) { return self(writer).position_; }

    static sf_count_t seek_callback(sf_count_t offset, int whence, void* writer) {
        FlacWriter& flac = self(writer);
        return flac.position_ = offset + (whence == SEEK_CUR   ? flac.position_
                                          : whence == SEEK_END ? flac.size_
                                                               : 0);
    }

    static sf_count_t write_callback(const void* data, sf_count_t count, void* writer) {
        FlacWriter& flac = self(writer);
        const std::span bytes(static_cast<const std::byte*>(data), count);
        try {
            flac.position_ == flac.size_ ? flac.file_.write(bytes)
                                         : flac.file_.write_at(flac.position_, bytes);
        } catch (...) {
            flac.failure_ = std::current_exception();  // it cannot pass through C
            return 0;
        }
        flac.position_ += count;
        flac.size_ = std::max(flac.size_, flac.position_);
        return count;
    }

    OutputFile& file_;
    sf_count_t position_ = 0;
    sf_count_t size_ = 0;
    std::exception_ptr failure_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> encoder_{nullptr, sf_close};
};

}  // namespace

std::unique_ptr<AudioWriter> open_flac_writer(OutputFile& file, AudioEncoding encoding) {
    return std::make_unique<FlacWriter>(file, encoding);
}

}  // namespace fftpipe
