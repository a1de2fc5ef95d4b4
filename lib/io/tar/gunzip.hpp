#pragma once

#include <memory>
#include <span>

#include "io/bytes/byte_input.hpp"

struct inflate_state;

namespace fftpipe {

bool is_gzip(ByteInput& input);

/// Decompresses gzip with ISA-L. libarchive can too, but it never looks at the checksum.
class Gunzip {
public:
    explicit Gunzip(ByteInput& input);
    ~Gunzip();

    /// Returns the bytes written: 0 at the end. Throws `Error` for damage, and for an input that is cut.
    std::size_t read(std::span<std::byte> buffer);

private:
    ByteInput& input_;
    const std::unique_ptr<inflate_state> state_;
};

}  // namespace fftpipe
