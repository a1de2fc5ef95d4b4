#include "io/formats/audio/virtual_file.hpp"

#include <algorithm>
#include <utility>

namespace fftpipe::audio {

VirtualFile::VirtualFile(ByteInput& input, Patch patch, std::optional<std::uint64_t> end)
    : input_(input), start_(input.position()), end_(end), patch_(std::move(patch)) {
    input_.spool();
    visible_end_ = end.value_or(input_.size().value_or(0));
}

std::size_t VirtualFile::read_at(std::uint64_t position, std::span<std::byte> buffer) {
    input_.seek(start_ + position);
    const std::size_t count = input_.read(
        buffer.first(std::min<std::uint64_t>(buffer.size(), size() - std::min(position, size()))));
    for (std::size_t i = 0; i < patch_.bytes.size(); ++i) {
        const std::uint64_t at = patch_.position + i;
        if (at >= position && at - position < count) buffer[at - position] = std::byte(patch_.bytes[i]);
    }
    return count;
}

void VirtualFile::finish() {
    input_.seek(end_.value_or(std::min(input_.position(), visible_end_)));
}

}  // namespace fftpipe::audio
