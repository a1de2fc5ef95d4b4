#include "io/tar/gunzip.hpp"

#include <isa-l/igzip_lib.h>

namespace fftpipe {

bool is_gzip(ByteInput& input) {
    return input.peek(3) == "\x1F\x8B\x08";
}

Gunzip::Gunzip(ByteInput& input) : input_(input), state_(std::make_unique<inflate_state>()) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_GZIP;
}

Gunzip::~Gunzip() = default;

std::size_t Gunzip::read(std::span<std::byte> buffer) {
    while (true) {
        if (state_->block_state == ISAL_BLOCK_FINISH) {
            // Streams may be joined, and the last one padded with zeros.
            while (input_.peek(1) == std::string_view("\0", 1)) input_.skip(1);
            if (input_.at_end()) return 0;
            isal_inflate_reset(state_.get());
            state_->crc_flag = ISAL_GZIP;
        }
        const std::string_view packed = input_.peek_at_least(4096);
        state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed.data()));
        state_->avail_in = packed.size();
        state_->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
        state_->avail_out = buffer.size();
        if (isal_inflate(state_.get()) < 0) input_.fail("its compressed data is damaged. Get a sound copy");
        const std::uint64_t used = input_.skip(packed.size() - state_->avail_in);
        if (state_->avail_out < buffer.size()) return buffer.size() - state_->avail_out;
        if (used == 0 && state_->block_state != ISAL_BLOCK_FINISH)
            input_.fail("its compressed data is cut short. Get a whole copy");
    }
}

}  // namespace fftpipe
