// A long FLAC file is cut into ranges at marks, and each worker reads and checks its own bytes. Whatever is
// out of the ordinary is left to a serial decoder: a pipe, a short clip, the end of a file, and all from a
// range on that does not decode to what its marks promised. So that one alone judges damage, cuts and joins.
#include <algorithm>
#include <utility>
#include <vector>

#include "core/limits.hpp"
#include "io/bytes/fields.hpp"
#include "io/formats/audio/codecs/flac_marks.hpp"
#include "io/formats/audio/codecs/ranges.hpp"
#include "io/formats/audio/decoders.hpp"

namespace fftpipe::audio {
namespace {

/// More than libFLAC reads ahead, and than a tag after the last block.
constexpr std::size_t flac_slack_bytes = 64 << 10;
constexpr std::size_t id3v1_bytes = 128;

constexpr std::string_view flac_magic = "fLaC";
/// The magic, and the header of the STREAMINFO block.
constexpr std::size_t flac_start_bytes = 8;
constexpr std::size_t stream_info_bytes = 34;

bool starts_flac(std::string_view bytes) {
    return bytes.size() == flac_start_bytes && bytes.starts_with(flac_magic) &&
           (header_number(bytes.substr(4), true) & 0x7FFFFFFF) == stream_info_bytes;
}

/// Moves the input to the first block, unless the metadata is not sound.
std::optional<FlacStream> read_flac_metadata(const Context& context) {
    ByteInput& input = context.input;
    if (!starts_flac(input.peek(flac_start_bytes))) return std::nullopt;
    std::size_t end = flac_magic.size();
    for (bool is_last = false; !is_last;) {
        const std::uint64_t block = header_number(input.peek_from(end, 4), true);
        is_last = block >> 31 != 0;
        end += 4 + (block & 0xFFFFFF);
        if (end > limits::audio_header_bytes || input.peek(end).size() < end) return std::nullopt;
    }
    FlacStream stream;
    stream.header = input.peek(flac_start_bytes + stream_info_bytes);
    stream.header[flac_magic.size()] = '\x80';  // the last of the metadata
    const std::string_view fields = std::string_view(stream.header).substr(flac_start_bytes);
    stream.least_block_frames = header_number(fields.substr(0, 2), true);
    stream.most_block_frames = header_number(fields.substr(2, 2), true);
    // 20 bits of rate, 3 of channels, 5 of bits a sample and 36 of frames.
    const std::uint64_t packed = header_number(fields.substr(10, 8), true);
    stream.bits = (packed >> 36 & 31) + 1;
    const Scalar wide = stream.bits > 24 && context.f64 ? Scalar::f64 : Scalar::f32;
    stream.part.format = {static_cast<std::uint32_t>(packed >> 44),
                          static_cast<std::uint32_t>(packed >> 41 & 7) + 1,
                          stream.bits <= 16 ? Scalar::s16 : wide};
    if (const std::uint64_t frames = packed & 0xFFFFFFFFF; frames > 0) stream.part.frames = frames;
    stream.part.is_finite = true;
    if (stream.part.format.rate == 0) return std::nullopt;
    input.skip(end);
    return stream;
}

/// Decodes from the input's position, where a block starts, to the end of the part.
class SerialFlacDecoder final : public Decoder {
public:
    SerialFlacDecoder(const Context& context, FlacStream stream, std::uint64_t frames_done)
        : context_(context),
          stream_(std::move(stream)),
          start_(context.input.position()),
          frames_done_(frames_done) {}

    PartInfo info() const override { return stream_.part; }

    std::size_t read(std::span<std::byte> buffer) override {
        std::size_t done = 0;
        while (done < buffer.size()) {
            const std::span<std::byte> room = buffer.subspan(done);
            if (pending_.empty()) {
                if (ended_ || (done > 0 && !context_.input.has_arrived(flac_slack_bytes))) break;
                decode_block(room);
            }
            const std::size_t count = std::min(pending_.size(), room.size());
            if (pending_.data() != room.data()) std::copy_n(pending_.data(), count, room.data());
            pending_ = pending_.subspan(count);
            done += count;
        }
        return done;
    }

private:
    void decode_block(std::span<std::byte> room) {
        const std::size_t frame_bytes = stream_.part.format.frame_bytes();
        const std::uint64_t left = stream_.part.frames.value_or(~std::uint64_t{0}) - frames_done_;
        // Reading past the stated end would make an error of a tag that follows it.
        if (left > 0) pending_ = blocks_.next(room);
        if (pending_.empty()) return finish();
        const std::size_t frames = std::min<std::uint64_t>(pending_.size() / frame_bytes, left);
        pending_ = pending_.first(frames * frame_bytes);
        frames_done_ += frames;
    }

    void finish() {
        ended_ = true;
        if (!blocks_.damage().empty()) fail_here(blocks_.damage());
        while (context_.input.skip(next_bytes(flac_slack_bytes).size()) > 0) {
        }
        const std::uint64_t undecoded = context_.input.position() - start_ - blocks_.decoded_bytes();
        const bool tagged = blocks_.is_lost() && undecoded == id3v1_bytes;
        const auto& stated = stream_.part.frames;
        const bool cut = stated ? frames_done_ < *stated : undecoded > 0 && !tagged;
        if (undecoded > flac_slack_bytes && (blocks_.is_lost() || !cut))
            fail_here("what follows is not part of the stream");
        if (cut && frames_done_ > 0) context_.warn_of_early_end();
    }

    /// Up to `count` bytes, left unread. None where another file starts.
    std::string_view next_bytes(std::size_t count) const {
        ByteInput& input = context_.input;
        if (input.peek(1) == "f" && starts_flac(input.peek(flac_start_bytes))) return {};
        const std::string_view bytes = input.peek_at_least(1).substr(0, count);
        // They end before anything that could be the magic, or its beginning.
        for (std::size_t at = bytes.find('f', 1); at != std::string_view::npos;
             at = bytes.find('f', at + 1)) {
            if (flac_magic.starts_with(bytes.substr(at, flac_magic.size()))) return bytes.substr(0, at);
        }
        return bytes;
    }

    [[noreturn]] void fail_here(std::string_view cause) const {
        context_.fail_as_damaged(frames_done_, stream_.part.format, cause);
    }

    Context context_;
    const FlacStream stream_;
    const std::uint64_t start_;
    std::uint64_t frames_done_;
    FlacBlocks blocks_{stream_, [this](std::span<std::byte> buffer) {
                           return context_.input.read(buffer.first(next_bytes(buffer.size()).size()));
                       }};
    std::span<const std::byte> pending_;  ///< what is left of the last block
    bool ended_ = false;
};

/// Whether the blocks between two marks fill `samples` exactly.
bool decode_between(const ByteInput& input, const FlacStream& stream, const FlacMark& first,
                    const FlacMark& end, std::span<std::byte> samples) {
    // libFLAC asks for too little at a time to be worth a system call.
    std::vector<std::byte> window(flac_slack_bytes);
    std::span<const std::byte> unread;
    std::uint64_t position = first.position;
    FlacBlocks blocks(stream, [&](std::span<std::byte> buffer) {
        if (unread.empty()) {
            const std::size_t wanted = std::min<std::uint64_t>(window.size(), end.position - position);
            unread = {window.data(), input.read_at(position, {window.data(), wanted})};
            position += unread.size();
        }
        const std::size_t count = std::min(buffer.size(), unread.size());
        std::copy_n(unread.data(), count, buffer.data());
        unread = unread.subspan(count);
        return count;
    });
    while (!samples.empty()) {
        const std::span<const std::byte> block = blocks.next(samples);
        if (block.data() != samples.data()) return false;
        samples = samples.subspan(block.size());
    }
    return blocks.decoded_bytes() == end.position - first.position;
}

class FlacWalk final : public RangeWalk {
public:
    FlacWalk(const Context& context, FlacStream stream)
        : context_(context),
          stream_(std::move(stream)),
          marks_(context.input, stream_),
          first_(marks_.first().value_or(FlacMark{context.input.position()})),
          mark_(first_),
          ended_(!marks_.first()),
          most_frames_(range_bytes / stream_.part.format.frame_bytes()) {}

    PartInfo info() const override { return stream_.part; }

    std::optional<Range> next_range(std::size_t enough, bool /*may_wait*/) override {
        // A leap is only a guess, so it aims lower than it may land.
        const std::uint64_t frames = std::min<std::uint64_t>(most_frames_ * 7 / 8, enough);
        const auto end = ended_ ? std::nullopt : next_mark(frames, most_frames_, range_bytes);
        ended_ = !end;
        if (!end) return std::nullopt;
        const FlacMark first = std::exchange(mark_, *end);
        const auto decode = [this, first, last = *end](std::span<std::byte> samples) {
            const bool is_sound = decode_between(context_.input, stream_, first, last, samples);
            return is_sound ? std::nullopt : std::optional<std::size_t>(0);
        };
        return Range{.frames = end->frame - first.frame, .decode = decode, .position = first.position};
    }

    std::uint64_t skip(std::uint64_t frames) override {
        const std::uint64_t start = mark_.frame;
        while (!ended_) {
            const std::uint64_t left = frames - (mark_.frame - start);
            const auto next = next_mark(left / 2, left, marks_.safe_leap(mark_));
            if (!next || next->frame - mark_.frame > left) break;
            mark_ = *next;
        }
        return mark_.frame - start;
    }

    std::unique_ptr<Decoder> finish(std::uint64_t frames, const Range* damaged) override {
        context_.input.seek(damaged != nullptr ? damaged->position : mark_.position);
        return std::make_unique<SerialFlacDecoder>(context_, stream_, frames);
    }

private:
    /// A mark about `frames` on. It is at most `most_frames` on, unless it is the very next block.
    std::optional<FlacMark> next_mark(std::uint64_t frames, std::uint64_t most_frames,
                                      std::uint64_t most_bytes) {
        const double guess = std::min(static_cast<double>(frames) * bytes_a_frame_, 1.0 * most_bytes);
        for (auto bytes = static_cast<std::uint64_t>(guess) + 1; bytes > 0; bytes /= 2) {
            const auto next = marks_.leap(mark_, bytes);
            if (!next || next->frame - first_.frame >= stream_.part.frames.value_or(limits::values)) continue;
            const std::uint64_t advance = next->frame - mark_.frame;
            if (advance > std::max<std::uint64_t>(most_frames, stream_.most_block_frames)) continue;
            bytes_a_frame_ = static_cast<double>(next->position - mark_.position) / advance;
            return next;
        }
        return std::nullopt;
    }

    Context context_;
    const FlacStream stream_;
    FlacMarks marks_;
    const FlacMark first_;
    FlacMark mark_;  ///< where the next range starts
    bool ended_;
    const std::uint64_t most_frames_;
    double bytes_a_frame_ = stream_.part.format.frame_bytes() / 2.0;
};

}  // namespace

std::unique_ptr<Decoder> open_flac(const Context& context) {
    std::optional<FlacStream> stream = read_flac_metadata(context);
    if (!stream) return nullptr;
    const PartInfo& part = stream->part;
    const bool is_short = part.frames && *part.frames * part.format.frame_bytes() <= range_bytes;
    if (is_short || !context.input.size())
        return std::make_unique<SerialFlacDecoder>(context, std::move(*stream), 0);
    return decode_ranges(std::make_unique<FlacWalk>(context, std::move(*stream)));
}

}  // namespace fftpipe::audio
