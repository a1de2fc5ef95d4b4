#include "io/formats/audio/sound_file.hpp"

#include <algorithm>
#include <mutex>

namespace fftpipe::audio {

SoundFile::SoundFile(VirtualFile& file) : file_(file) {
    SF_VIRTUAL_IO callbacks{};
    callbacks.get_filelen = [](void* self) {
        return static_cast<sf_count_t>(static_cast<SoundFile*>(self)->file_.size());
    };
    callbacks.tell = [](void* self) { return static_cast<SoundFile*>(self)->position_; };
    callbacks.seek = seek_bytes;
    callbacks.read = read_bytes;
    // Opening writes to libsndfile's globals. Open handles share nothing.
    static std::mutex opening;
    const std::lock_guard lock(opening);
    handle_.reset(sf_open_virtual(&callbacks, SFM_READ, &info_, this));
    rethrow_failure();
}

std::size_t SoundFile::read(std::byte* samples, Scalar scalar, std::size_t frames) {
    SNDFILE* handle = handle_.get();
    const auto wanted = static_cast<sf_count_t>(frames);
    const sf_count_t count =
        scalar == Scalar::s16   ? sf_readf_short(handle, reinterpret_cast<short*>(samples), wanted)
        : scalar == Scalar::f32 ? sf_readf_float(handle, reinterpret_cast<float*>(samples), wanted)
                                : sf_readf_double(handle, reinterpret_cast<double*>(samples), wanted);
    rethrow_failure();
    return std::max<sf_count_t>(count, 0);
}

std::string SoundFile::error() const {
    return sf_error(handle_.get()) == SF_ERR_NO_ERROR ? "" : sf_strerror(handle_.get());
}

sf_count_t SoundFile::read_bytes(void* buffer, sf_count_t count, void* self) {
    auto& sound = *static_cast<SoundFile*>(self);
    try {
        const std::span bytes(static_cast<std::byte*>(buffer), count);
        const auto done = static_cast<sf_count_t>(sound.file_.read_at(sound.position_, bytes));
        sound.position_ += done;
        return done;
    } catch (...) {
        sound.failure_ = std::current_exception();
        return 0;
    }
}

sf_count_t SoundFile::seek_bytes(sf_count_t offset, int whence, void* self) {
    auto& sound = *static_cast<SoundFile*>(self);
    const std::uint64_t origin = whence == SEEK_SET   ? 0
                                 : whence == SEEK_CUR ? sound.position_
                                                      : sound.file_.size();
    const auto target = static_cast<sf_count_t>(origin + offset);
    if (target < 0) return -1;
    return sound.position_ = target;
}

void SoundFile::rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace fftpipe::audio
