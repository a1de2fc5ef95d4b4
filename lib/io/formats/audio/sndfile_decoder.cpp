#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "io/formats/audio/decoders.hpp"
#include "io/formats/audio/sound_file.hpp"

namespace fftpipe::audio {
namespace {

/// Few frames a call, so that a live input holds back little.
constexpr std::size_t slice_frames = 512;
/// More than any codec reads ahead, and than any of their frames or pages.
constexpr std::size_t codec_buffer_bytes = 64 << 10;

Scalar scalar_of_encoding(int encoding, bool f64) {
    constexpr std::array narrow{SF_FORMAT_PCM_S8,   SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                SF_FORMAT_ULAW,     SF_FORMAT_ALAW,   SF_FORMAT_IMA_ADPCM,
                                SF_FORMAT_MS_ADPCM, SF_FORMAT_GSM610, SF_FORMAT_ALAC_16};
    if (std::ranges::find(narrow, encoding) != narrow.end()) return Scalar::s16;
    const bool wide_integers = encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_ALAC_32;
    return encoding == SF_FORMAT_DOUBLE || (wide_integers && f64) ? Scalar::f64 : Scalar::f32;
}

/// For each channel in WAV's order, its place in that of Vorbis. Empty where the two agree.
std::vector<std::size_t> vorbis_channel_order(int channels) {
    if (channels == 3) return {0, 2, 1};
    if (channels == 5) return {0, 2, 1, 3, 4};
    if (channels == 6) return {0, 2, 1, 5, 3, 4};
    if (channels == 7) return {0, 2, 1, 6, 5, 3, 4};
    if (channels == 8) return {0, 2, 1, 7, 5, 6, 3, 4};
    return {};
}

bool has_vorbis_channel_order(std::string_view start) {
    constexpr std::size_t first_packet = 28;
    constexpr std::size_t opus_mapping_family = first_packet + 18;
    return has_at(start, first_packet, "\1vorbis") ||
           (has_at(start, first_packet, "OpusHead") && has_at(start, opus_mapping_family, "\1"));
}

/// Opus begins with samples to discard. libsndfile keeps some where the stream's clock starts late, as it
/// does in audio that was copied out of a video.
std::uint64_t leftover_opus_preskip(const std::string& log, std::uint32_t rate) {
    const auto logged = [&](std::string_view label) {
        const std::size_t colon = log.find(':', log.find(label));
        return colon == std::string::npos ? 0 : std::strtoull(&log[colon + 1], nullptr, 10);
    };
    return std::min(logged("\n  Preskip"), logged("\n  Granule pos offset")) * rate / 48000;
}

class SndfileDecoder final : public Decoder {
public:
    SndfileDecoder(const Context& context, std::unique_ptr<VirtualFile> file,
                   std::unique_ptr<Splitter> splitter)
        : context_(context), splitter_(std::move(splitter)), file_(std::move(file)), sound_(*file_) {}

    /// False if another decoder should try.
    bool begin(const Corrections& corrections) {
        if (!sound_.is_open()) {
            file_->abandon();
            return false;
        }
        const SF_INFO& header = sound_.info();
        part_.format = {
            corrections.rate > 0 ? corrections.rate : static_cast<std::uint32_t>(header.samplerate),
            static_cast<std::uint32_t>(header.channels),
            scalar_of_encoding(header.format & SF_FORMAT_SUBMASK, context_.f64)};
        if (header.frames > 0 && header.frames < SF_COUNT_MAX / 4) stated_frames_ = header.frames;
        if (corrections.frames) stated_frames_ = corrections.frames;
        is_cut_ = corrections.is_cut;
        part_.frames = stated_frames_;
        if (splitter_) {
            if (has_vorbis_channel_order(context_.input.peek(48)))
                order_ = vorbis_channel_order(header.channels);
            if (!stated_frames_) part_.frames = splitter_->estimate_frames(context_.input, part_.format.rate);
        }
        file_->commit();
        if ((header.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS) {
            const std::size_t preskip = leftover_opus_preskip(sound_.log(), part_.format.rate);
            std::vector<std::byte> discarded(preskip * part_.format.frame_bytes());
            if (preskip > 0) sound_.read(discarded.data(), part_.format.scalar, preskip);
        }
        // Opening reads pages ahead of those that it decodes.
        if (splitter_) splitter_->take_clock();
        return true;
    }

    PartInfo info() const override { return part_; }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t frame_bytes = part_.format.frame_bytes();
        Patience none(std::chrono::milliseconds(0));
        std::size_t done = 0;
        while (!ended_ && !gap_ && done < buffer.size() &&
               (done == 0 || context_.input.await(codec_buffer_bytes, none))) {
            // Slices end at the same frames whatever the buffer's size, so gaps are found alike.
            const std::size_t frames = std::min<std::size_t>(slice_frames - frames_done_ % slice_frames,
                                                             (buffer.size() - done) / frame_bytes);
            done += frame_bytes * read_slice(buffer.data() + done, frames);
        }
        if (!order_.empty()) reorder_channels(buffer.first(done));
        return done;
    }

    std::optional<std::uint64_t> resume() override { return std::exchange(gap_, std::nullopt); }

private:
    std::size_t read_slice(std::byte* samples, std::size_t wanted) {
        // Reading past the stated end would make an error of a tag that follows it.
        if (stated_frames_) wanted = std::min<std::uint64_t>(wanted, *stated_frames_ - frames_done_);
        const std::size_t count = wanted > 0 ? sound_.read(samples, part_.format.scalar, wanted) : 0;
        frames_done_ += count;
        if (splitter_ && frames_done_ % slice_frames == 0) {
            if (const auto clock = splitter_->take_clock()) notice_gap(*clock);
        }
        const std::string error = sound_.error();
        if (count > 0 && count == wanted) {
            if (!error.empty()) fail_here(error);
        } else {
            finish(error);
        }
        return count;
    }

    /// The decoder reached `seconds` somewhere within the last slice, so the gap is exact only to a slice.
    void notice_gap(double seconds) {
        const std::uint32_t rate = part_.format.rate;
        const auto lag = static_cast<std::int64_t>(seconds * rate) - static_cast<std::int64_t>(frames_done_);
        const auto least = static_cast<std::int64_t>(2 * slice_frames + rate / 20);
        if (lag_ && std::abs(lag - *lag_) < least) return;
        if (lag_ && lag > *lag_) gap_ = lag - *lag_;
        lag_ = lag;
    }

    void finish(const std::string& error) {
        ended_ = true;
        const std::uint64_t unread = file_->finish();
        if (!error.empty() && unread > 0) fail_here(error);
        if (unread > codec_buffer_bytes) fail_here("more of it follows its stated end");
        const bool cut = !error.empty() || frames_done_ < stated_frames_.value_or(0) || is_cut_ ||
                         (splitter_ && splitter_->was_cut());
        // Whatever follows a part that stops short is judged on its own.
        if (cut && frames_done_ > 0 && context_.input.at_end()) context_.warn_of_early_end();
    }

    [[noreturn]] void fail_here(std::string_view cause) const {
        context_.fail_as_damaged(frames_done_, part_.format, cause);
    }

    void reorder_channels(std::span<std::byte> bytes) const {
        const std::span samples(reinterpret_cast<float*>(bytes.data()), bytes.size() / sizeof(float));
        std::array<float, 8> frame{};
        for (std::size_t start = 0; start < samples.size(); start += order_.size()) {
            std::copy_n(&samples[start], order_.size(), frame.begin());
            for (std::size_t channel = 0; channel < order_.size(); ++channel)
                samples[start + channel] = frame[order_[channel]];
        }
    }

    Context context_;
    std::unique_ptr<Splitter> splitter_;  ///< null for a whole file
    std::unique_ptr<VirtualFile> file_;
    SoundFile sound_;
    PartInfo part_;
    std::vector<std::size_t> order_;
    std::optional<std::uint64_t> stated_frames_;
    std::uint64_t frames_done_ = 0;
    /// How far the stream's clock is ahead of the frames, gaps included.
    std::optional<std::int64_t> lag_;
    std::optional<std::uint64_t> gap_;
    bool is_cut_ = false;
    bool ended_ = false;
};

std::unique_ptr<Decoder> try_sndfile(const Context& context, std::unique_ptr<VirtualFile> file,
                                     std::unique_ptr<Splitter> splitter,
                                     const Corrections& corrections = {}) {
    auto decoder = std::make_unique<SndfileDecoder>(context, std::move(file), std::move(splitter));
    if (!decoder->begin(corrections)) return nullptr;
    return decoder;
}

}  // namespace

std::unique_ptr<Decoder> open_compressed(const Context& context, std::unique_ptr<Splitter> splitter) {
    auto file = streamed_part(context.input, *splitter);
    return try_sndfile(context, std::move(file), std::move(splitter));
}

std::unique_ptr<Decoder> open_whole_file(const Context& context, const Corrections& corrections) {
    return try_sndfile(context, whole_file(context.input, corrections.patch, corrections.end), nullptr,
                       corrections);
}

}  // namespace fftpipe::audio
