#pragma once

#include <sndfile.h>

#include <exception>
#include <memory>
#include <string>

#include "fftpipe/problem.hpp"
#include "io/formats/audio/virtual_file.hpp"

namespace fftpipe::audio {

/// A libsndfile handle that reads a `VirtualFile`.
class SoundFile {
public:
    explicit SoundFile(VirtualFile& file);
    SoundFile(const SoundFile&) = delete;
    SoundFile& operator=(const SoundFile&) = delete;

    /// False if libsndfile refused the file.
    bool is_open() const { return handle_ != nullptr; }
    /// Its `frames` is the header's claim.
    const SF_INFO& info() const { return info_; }

    /// Returns the frames read.
    std::size_t read(std::byte* samples, Scalar scalar, std::size_t frames);
    /// Of the last read. Empty for none.
    std::string error() const;

private:
    static sf_count_t read_bytes(void* buffer, sf_count_t count, void* self);
    static sf_count_t seek_bytes(sf_count_t offset, int whence, void* self);
    void rethrow_failure() const;

    VirtualFile& file_;
    sf_count_t position_ = 0;
    /// An exception may not pass through C code.
    std::exception_ptr failure_;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

}  // namespace fftpipe::audio
