#include "io/formats/audio/ffmpeg_log.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <utility>

namespace fftpipe::audio {
namespace {

bool mentions(std::string_view line, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(
        phrases, [&](std::string_view phrase) { return line.find(phrase) != std::string_view::npos; });
}

template <typename Number>
std::optional<Number> number_after(std::string_view line, std::string_view label) {
    const std::size_t at = line.find(label);
    Number number{};
    if (at == std::string_view::npos ||
        std::from_chars(line.data() + at + label.size(), line.data() + line.size(), number).ec != std::errc())
        return std::nullopt;
    return number;
}

// An expression can log nothing but a number, and that may land at the end of another thread's unfinished
// line. So a minus sign shows where it starts, and its fraction says what it is.
constexpr std::string_view frames_mark = ".015625";
constexpr std::string_view stamp_mark = ".031250";

std::optional<std::uint64_t> printed(std::string_view line, std::string_view mark) {
    const std::size_t sign = line.rfind('-');
    if (!line.ends_with(mark) || sign == std::string_view::npos) return std::nullopt;
    return number_after<std::uint64_t>(line.substr(sign), "-");
}

/// Without the "[mov @ 0x55d0] [error] " or the file's name that it begins with.
std::string_view without_prefix(std::string_view line) {
    for (const std::string_view end : {"] ", "/dev/stdin: "}) {
        if (const auto at = line.rfind(end); at != std::string_view::npos)
            line.remove_prefix(at + end.size());
    }
    return line;
}

}  // namespace

// ashowinfo logs all this plainly, but its checksums and many writes cost more than half as much as decoding
// AAC. aselect keeps every packet, and serves only to run the expression. The log level -8 has no prefix,
// which saves a write. The clip keeps a timestamp positive, and small enough for its fraction. aresample logs
// the channels.
std::string FfmpegLog::filters(bool relabels) {
    return fmt::format(
        "aselect='if(ld(0)-samples_n,print(-0{}-st(0,samples_n),-8));"
        "print(-0{}-clip(pts+1e12,0,1e14),-8);1',{}aresample",
        frames_mark, stamp_mark, relabels ? "asetrate=48000," : "");
}

std::optional<DecodedPacket> FfmpegLog::next_packet() {
    while (true) {
        const std::size_t end = text_.find('\n', taken_);
        if (end == std::string::npos) {
            text_.erase(0, std::exchange(taken_, 0));
            if (!ffmpeg_.append_messages(text_)) return std::nullopt;
            continue;
        }
        const std::string_view line(&text_[taken_], end - taken_);
        taken_ = end + 1;
        // The file's own text is logged only before decoding starts.
        if (!decoding_) {
            take_remark(line);
        } else if (const auto ticks = printed(line, stamp_mark); ticks && rate_ > 0) {
            return DecodedPacket{std::exchange(complaints_, {}), static_cast<double>(*ticks) / rate_, rate_,
                                 channels_, frames_};
        } else if (const auto frames = printed(line, frames_mark)) {
            frames_ = static_cast<std::uint32_t>(*frames);
        } else {
            take_format(line);
            take_remark(line);
        }
    }
}

bool FfmpegLog::left_much_unread(std::uint64_t bytes) const {
    const std::uint64_t unread = bytes - std::min(bytes, bytes_read_.value_or(bytes));
    return has_second_index_ || (audio_tracks_ == 1 && !may_skip_ && unread > bytes / 10 && unread > 4096);
}

// ffmpeg sets its filters up anew whenever the format changes, and each says what it takes in.
void FfmpegLog::take_format(std::string_view line) {
    if (const auto rate = number_after<std::uint32_t>(line, " samplerate:");
        rate && mentions(line, {" samplefmt:"})) {
        rate_ = *rate;
        channels_ = 0;
    }
    if (channels_ == 0 && mentions(line, {"Hz -> ch:"}))
        channels_ = number_after<std::uint32_t>(line, "ch:").value_or(0);
}

// The wording depends on ffmpeg's version.
void FfmpegLog::take_remark(std::string_view line) {
    if (line == "[info] Stream mapping:") decoding_ = true;
    // MP4 has padding and edit lists.
    if (line.starts_with("[info] Input #0, mov")) may_skip_ = true;
    if (!decoding_ && line.starts_with("[info]   Stream #0:")) {
        audio_tracks_ += mentions(line, {": Audio: "}) ? 1 : 0;
        may_skip_ = may_skip_ || !mentions(line, {": Audio: ", "(attached pic)"});
    }
    if (mentions(line, {"[verbose] Statistics: "}) && mentions(line, {" bytes read"}))
        bytes_read_ = number_after<std::uint64_t>(line, "Statistics: ");
    const bool is_error = mentions(line, {"[error] ", "[fatal] "});
    if (!is_error && !mentions(line, {"[warning] "})) return;
    has_second_index_ = has_second_index_ || mentions(line, {"duplicated MOOV"});
    if (mentions(line, {"partial file", "ended prematurely", "incomplete frame", "Truncating packet",
                        "Packet corrupt", "Input/output error", "I/O error", "packet size too small",
                        "Input buffer exhausted"})) {
        complaints_.cut = true;
    }
    // The first is about our own output, and the second follows the last packet of any Opus in WebM.
    if (!is_error || mentions(line, {"monotonically", "parsing Opus packet header"})) return;
    if (opening_error_.empty()) opening_error_ = without_prefix(line);
    if (!decoding_) return;
    // Bad data would have been named first.
    if (complaints_.error.empty() && mentions(line, {"Error during demuxing"})) complaints_.cut = true;
    if (complaints_.error.empty()) complaints_.error = without_prefix(line);
    if (mentions(line, {"Error while decoding", "Decoding error", "packet to decoder", "CRC"}))
        complaints_.spoilt = true;
}

}  // namespace fftpipe::audio
