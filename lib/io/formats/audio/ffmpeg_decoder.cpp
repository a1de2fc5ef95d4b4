// ffmpeg is started rather than linked, because loading its libraries would slow down every command.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "io/formats/audio/decoders.hpp"
#include "io/formats/audio/ffmpeg_log.hpp"
#include "io/formats/audio/resynchronise.hpp"

namespace fftpipe::audio {
namespace {

/// How far jitter in timestamps lasts, and how far ffmpeg's threads may log ahead of its output.
constexpr std::size_t nearby_packets = 32;
/// Shorter than a packet of AAC or Opus, and far longer than any rounding of timestamps.
constexpr double shortest_gap_seconds = 0.015;

/// The file is ffmpeg's standard input, opened anew so that it can seek. ffmpeg thus never sees a name that
/// it could take for an option, a protocol or a hint at the format. No playlist is among the formats.
std::vector<std::string> ffmpeg_arguments(const Context& context, bool relabels) {
    const std::string formats =
        "aac,ac3,aiff,amr,ape,asf,au,avi,avr,caf,dsf,dts,eac3,epaf,flac,flv,iff,ircam,live_flv,matroska,mov,"
        "mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,pvf,rm,sds,shn,sox,tak,tta,voc,w64,wav,wv,wve";
    const FilePart part = context.input.part();
    const std::string bounds =
        fmt::format("subfile,,start,{},end,{},,:", part.offset, part.offset + part.size);
    // clang-format off
    return {"ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-v", "repeat+level+verbose",
            "-protocol_whitelist", "file,subfile", "-format_whitelist", formats, "-err_detect", "crccheck",
            "-dts_delta_threshold", "1e5", "-skip_initial_bytes", std::to_string(context.input.position()),
            "-i", (context.input.is_embedded() ? bounds : "") + "file:/dev/stdin",
            "-map", "0:a:0", "-map_metadata", "-1", "-map_chapters", "-1",
            "-af", FfmpegLog::filters(relabels), "-flush_packets", "0",
            "-f", context.f64 ? "f64le" : "f32le", "-"};
    // clang-format on
}

class FfmpegDecoder final : public Decoder {
public:
    FfmpegDecoder(const Context& context, const Signature& signature, bool relabels)
        : context_(context),
          relabels_(relabels),
          always_ends_in_error_(signature.name == "SDS"),
          ffmpeg_(ffmpeg_arguments(context, relabels), *context.input.part().file),
          output_(ffmpeg_.take_output(), context.input.name()) {
        if (!ffmpeg_.started()) {
            context.input.fail(
                fmt::format("this {} file needs ffmpeg, which is not on PATH. Install ffmpeg, or convert the "
                            "file to WAV or FLAC",
                            signature.name));
        }
    }

    /// False if it should be tried without relabelling, which ffmpeg 5 cannot do to channels that have no
    /// names.
    bool begin(const Signature& signature) {
        if (!look_ahead(1)) {
            if (relabels_ && log_.opening_error().find("channel layout") != std::string::npos) return false;
            if (log_.opening_error().find("matches no streams") != std::string::npos)
                context_.input.fail("there is no audio in it");
            context_.input.fail(message(
                "it starts like {}, but is damaged or incomplete (ffmpeg: {}). If it is raw samples, give "
                "their type with `from`",
                signature.name, log_.opening_error()));
        }
        if (signature.container == Container::broadcast) packets_.front().before = {};
        if (log_.audio_tracks() > 1) {
            context_.reporter.note(fmt::format("{}: the first of its {} audio tracks is read",
                                               context_.input.name(), log_.audio_tracks()));
        }
        return true;
    }

    PartInfo info() const override { return {format_}; }

    std::size_t read(std::span<std::byte> buffer) override {
        std::size_t done = 0;
        while (done < buffer.size() && !gap_) {
            if (bytes_left_ == 0) {
                if (look_ahead(1)) {
                    begin_packet();
                    continue;
                }
                if (done == 0) finish();
                break;
            }
            const std::size_t bytes = std::min(bytes_left_, buffer.size() - done);
            if (output_.read(buffer.subspan(done, bytes)) < bytes) fail_as_stopped();
            done += bytes;
            bytes_left_ -= bytes;
            logged_bytes_ -= bytes;
        }
        return done;
    }

    std::optional<std::uint64_t> resume() override { return std::exchange(gap_, std::nullopt); }

private:
    /// Waits until `count` packets are known, or ffmpeg has ended. Returns whether they are.
    bool look_ahead(std::size_t count) {
        // Samples beyond those of the known packets mean that another has been logged.
        for (bool is_due = false; packets_.size() < count;) {
            if (auto packet = log_.next_packet()) {
                if (format_.rate == 0) {
                    if (packet->channels == 0 || packet->channels > limits::channels) fail_as_stopped();
                    format_ = {packet->rate, packet->channels, context_.f64 ? Scalar::f64 : Scalar::f32};
                }
                logged_bytes_ += packet->frames * format_.frame_bytes();
                packets_.push_back(std::move(*packet));
                is_due = false;
            } else if (is_due) {
                context_.input.fail(
                    "the log of this version of ffmpeg is not understood. Convert it to WAV or FLAC");
            } else if (!ffmpeg_.started()) {
                return false;
            } else {
                is_due = !output_.peek_from(logged_bytes_, 1).empty();
                if (!is_due) succeeded_ = ffmpeg_.wait();
            }
        }
        return true;
    }

    void begin_packet() {
        judge_complaints();
        const DecodedPacket& packet = packets_.front();
        if (packet.channels != format_.channels && !std::exchange(remixed_, true)) {
            context_.warn(
                fmt::format("it changes from {} channels to {} at {:.1f} s. ffmpeg mixes all of it to {}",
                            format_.channels, packet.channels, seconds_, format_.channels));
        }
        if (packet.rate != format_.rate) {
            if (!relabels_) context_.input.fail("its rate changes. Convert it with ffmpeg first");
            format_.rate = packet.rate;
            gap_ = 0;
            // ffmpeg goes on dating packets by the first rate.
            timed_ = false;
        } else if (const double gap = gap_ahead(); gap > 0) {
            // Packets that are missing next to an error were lost to damage.
            if (!doubt_.empty() || (!has_gaps_ && loses_transport_sync(context_.input))) fail_here();
            has_gaps_ = true;
            gap_ = std::llround(std::min(gap, 1e9) * format_.rate);
            seconds_ += gap;
            lags_.clear();
        }
        lags_.push_back(packet.seconds - seconds_);
        if (lags_.size() > nearby_packets) lags_.pop_front();
        if (!doubt_.empty() && ++packets_since_doubt_ > nearby_packets) warn_of_doubt();
        seconds_ += static_cast<double>(packet.frames) / packet.rate;
        bytes_left_ = packet.frames * format_.frame_bytes();
        packets_.pop_front();
    }

    /// The seconds that are missing before the next packet: a step in how far the timestamps are ahead of the
    /// samples. Unlike jitter it lasts, and unlike the drift of a clock it is sudden.
    double gap_ahead() {
        if (!timed_ || lags_.empty()) return 0;
        const double lag = *std::ranges::max_element(lags_);
        // Muxers disagree on how to date the packet that primes a decoder.
        const double least = lags_.size() == 1 && !has_gaps_ ? 0.1 : shortest_gap_seconds;
        double gap = packets_.front().seconds - seconds_ - lag;
        if (gap < least) return 0;
        look_ahead(nearby_packets);
        double due = seconds_ + lag;
        for (std::size_t i = 0; i < std::min(nearby_packets, packets_.size()); ++i) {
            const DecodedPacket& packet = packets_[i];
            if (packet.rate != format_.rate) break;
            gap = std::min(gap, packet.seconds - due);
            due += static_cast<double>(packet.frames) / packet.rate;
        }
        return gap < least ? 0 : gap;
    }

    /// A cut spoils the last packets only.
    void judge_complaints() {
        const Complaints complaints = packets_.front().before;
        if (complaints.error.empty() && !complaints.cut) return;
        if (!look_ahead(nearby_packets)) {
            cut_ =
                cut_ || log_.complaints().cut ||
                std::ranges::any_of(packets_, [](const DecodedPacket& packet) { return packet.before.cut; });
        }
        if (cut_ || complaints.error.empty()) return;
        if (doubt_.empty()) doubt_ = complaints.error;
        packets_since_doubt_ = 0;
        if (complaints.spoilt) fail_here();
    }

    void finish() {
        const Complaints complaints = always_ends_in_error_ ? Complaints{} : log_.complaints();
        if (!succeeded_ && complaints.error.empty()) fail_as_stopped();
        const bool stopped_short = log_.left_much_unread(context_.input.remaining().value_or(0));
        const AdtsFaults faults = follow_adts_frames(context_.input);
        if (faults.break_at)
            context_.fail_as_damaged(fmt::format("its frames break off at byte {}", *faults.break_at));
        const bool cut = cut_ || complaints.cut || faults.is_cut;
        if (doubt_.empty()) doubt_ = complaints.error;
        // After an error, the rest of the file may have been given up.
        if (!succeeded_ || (!doubt_.empty() && (!cut || stopped_short))) fail_here();
        if (cut) {
            context_.warn_of_early_end();
        } else if (stopped_short) {
            context_.warn(
                fmt::format("its audio ends after {:.1f} s, and much of the file is left. If it is "
                            "joined from several, give them one by one",
                            seconds_));
        }
        context_.input.skip_rest();
    }

    void warn_of_doubt() {
        if (!std::exchange(warned_, true)) context_.warn("ffmpeg: " + doubt_);
        doubt_.clear();
    }

    [[noreturn]] void fail_here() const {
        context_.fail_as_damaged(fmt::format("at {:.1f} s: {}", seconds_,
                                             doubt_.empty() ? "packets are lost" : "ffmpeg: " + doubt_));
    }

    [[noreturn]] void fail_as_stopped() const {
        context_.input.fail("ffmpeg was stopped before it had decoded all of it");
    }

    Context context_;
    bool relabels_;
    bool always_ends_in_error_;  ///< ffmpeg takes the end of this format for bad data
    ChildProcess ffmpeg_;
    ByteInput output_;
    FfmpegLog log_{ffmpeg_};
    Format format_;
    std::deque<DecodedPacket> packets_;  ///< logged, and not yet begun
    std::size_t bytes_left_ = 0;         ///< of the packet that is being read
    std::size_t logged_bytes_ = 0;       ///< those, and the bytes of `packets_`
    double seconds_ = 0;                 ///< up to the first of `packets_`
    std::deque<double> lags_;            ///< how far the last timestamps were ahead of `seconds_`
    std::optional<std::uint64_t> gap_;
    std::string doubt_;  ///< an error that may yet prove harmless
    std::size_t packets_since_doubt_ = 0;
    bool timed_ = true;
    bool has_gaps_ = false;
    bool cut_ = false;
    bool remixed_ = false;
    bool warned_ = false;
    bool succeeded_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_with_ffmpeg(const Context& context, const Signature& signature) {
    context.input.spool();
    for (bool relabels = true;; relabels = false) {
        auto decoder = std::make_unique<FfmpegDecoder>(context, signature, relabels);
        if (decoder->begin(signature)) return decoder;
    }
}

}  // namespace fftpipe::audio
