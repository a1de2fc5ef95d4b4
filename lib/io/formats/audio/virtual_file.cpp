#include "io/formats/audio/virtual_file.hpp"

#include <algorithm>
#include <cstring>

#include "io/limits.hpp"

namespace fftpipe::audio {
namespace {

class WholeFile final : public VirtualFile {
public:
    WholeFile(ByteInput& input, Patch patch, std::optional<std::uint64_t> end)
        : input_(input), start_(input.position()), end_(end), patch_(std::move(patch)) {
        input_.spool();
        visible_end_ = end.value_or(*input_.size());
    }

    std::optional<std::uint64_t> size() const override { return visible_end_ - start_; }
    bool can_seek(std::uint64_t /*position*/) const override { return true; }

    std::size_t read_at(std::uint64_t position, std::span<std::byte> buffer) override {
        input_.seek(start_ + position);
        const std::size_t count = input_.read(
            buffer.first(std::min<std::uint64_t>(buffer.size(), *size() - std::min(position, *size()))));
        for (std::size_t i = 0; i < patch_.bytes.size(); ++i) {
            const std::uint64_t at = patch_.position + i;
            if (at >= position && at - position < count) buffer[at - position] = std::byte(patch_.bytes[i]);
        }
        return count;
    }

    void abandon() override { input_.seek(start_); }

    std::uint64_t finish() override {
        input_.seek(end_.value_or(std::min(input_.position(), visible_end_)));
        return 0;
    }

private:
    ByteInput& input_;
    std::uint64_t start_;
    std::optional<std::uint64_t> end_;
    std::uint64_t visible_end_ = 0;
    Patch patch_;
};

/// Until `commit` this only peeks, so the decoder may seek within the headers even on a pipe.
class StreamedPart final : public VirtualFile {
public:
    StreamedPart(ByteInput& input, Splitter& splitter) : input_(input), splitter_(splitter) {}

    std::optional<std::uint64_t> size() const override { return std::nullopt; }
    bool can_seek(std::uint64_t position) const override {
        return position >= consumed_ && position <= checked_;
    }

    std::size_t read_at(std::uint64_t position, std::span<std::byte> buffer) override {
        if (!committed_ && position > limits::audio_header_bytes) return 0;
        // The codecs cope with short reads, which a live input needs. The test for the format does not.
        const std::size_t least = std::min<std::size_t>(buffer.size(), committed_ ? 1 : 16);
        while (checked_ < position + least && check_next_piece()) {
        }
        const std::size_t count = std::min<std::uint64_t>(buffer.size(), checked_ - position);
        const std::string_view bytes = input_.peek_from(position - consumed_, count);
        std::memcpy(buffer.data(), bytes.data(), bytes.size());
        if (committed_) consume_to(position + count);
        return bytes.size();
    }

    void commit() override { committed_ = true; }

    std::uint64_t finish() override {
        const std::uint64_t read = consumed_;
        do {
            consume_to(checked_);
        } while (check_next_piece());
        input_.skip(splitter_.fragment_bytes());
        return consumed_ - read;
    }

private:
    bool check_next_piece() {
        const std::size_t bytes = ended_ ? 0 : splitter_.next_piece(input_, checked_ - consumed_);
        checked_ += bytes;
        ended_ = bytes == 0;
        return !ended_;
    }

    void consume_to(std::uint64_t position) { consumed_ += input_.skip(position - consumed_); }

    ByteInput& input_;
    Splitter& splitter_;
    std::uint64_t consumed_ = 0;  ///< where the input stands
    std::uint64_t checked_ = 0;   ///< how far the splitter has come
    bool ended_ = false;
    bool committed_ = false;
};

}  // namespace

std::unique_ptr<VirtualFile> whole_file(ByteInput& input, Patch patch, std::optional<std::uint64_t> end) {
    return std::make_unique<WholeFile>(input, std::move(patch), end);
}

std::unique_ptr<VirtualFile> streamed_part(ByteInput& input, Splitter& splitter) {
    return std::make_unique<StreamedPart>(input, splitter);
}

}  // namespace fftpipe::audio
