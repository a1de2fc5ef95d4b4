#include <algorithm>
#include <array>

#include "io/formats/audio/decoders.hpp"
#include "io/formats/audio/sound_file.hpp"

namespace fftpipe::audio {
namespace {

Scalar scalar_of_encoding(int encoding, bool f64) {
    constexpr std::array narrow{SF_FORMAT_PCM_S8,   SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                SF_FORMAT_ULAW,     SF_FORMAT_ALAW,   SF_FORMAT_IMA_ADPCM,
                                SF_FORMAT_MS_ADPCM, SF_FORMAT_GSM610, SF_FORMAT_ALAC_16};
    if (std::ranges::find(narrow, encoding) != narrow.end()) return Scalar::s16;
    const bool wide_integers = encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_ALAC_32;
    return encoding == SF_FORMAT_DOUBLE || (wide_integers && f64) ? Scalar::f64 : Scalar::f32;
}

class SndfileDecoder final : public Decoder {
public:
    SndfileDecoder(const Context& context, const Corrections& corrections)
        : context_(context), file_(context.input, corrections.patch, corrections.end), sound_(file_) {}

    /// False if another decoder should try.
    bool begin(const Corrections& corrections) {
        if (!sound_.is_open()) {
            file_.abandon();
            return false;
        }
        const SF_INFO& header = sound_.info();
        part_.format = {
            corrections.rate > 0 ? corrections.rate : static_cast<std::uint32_t>(header.samplerate),
            static_cast<std::uint32_t>(header.channels),
            scalar_of_encoding(header.format & SF_FORMAT_SUBMASK, context_.f64)};
        if (header.frames > 0 && header.frames < SF_COUNT_MAX / 4) part_.frames = header.frames;
        if (corrections.frames) part_.frames = corrections.frames;
        is_cut_ = corrections.is_cut;
        return true;
    }

    PartInfo info() const override { return part_; }

    std::size_t read(std::span<std::byte> buffer) override {
        if (ended_) return 0;
        std::size_t wanted = buffer.size() / part_.format.frame_bytes();
        // Reading past the stated end would make an error of a tag that follows it.
        if (part_.frames) wanted = std::min<std::uint64_t>(wanted, *part_.frames - frames_done_);
        const std::size_t count = wanted > 0 ? sound_.read(buffer.data(), part_.format.scalar, wanted) : 0;
        frames_done_ += count;
        const std::string error = sound_.error();
        if (count == 0 || count < wanted) {
            finish(!error.empty());
        } else if (!error.empty()) {
            context_.fail_as_damaged(frames_done_, part_.format, error);
        }
        return count * part_.format.frame_bytes();
    }

private:
    void finish(bool has_error) {
        ended_ = true;
        file_.finish();
        if (has_error || frames_done_ < part_.frames.value_or(0) || is_cut_)
            context_.notice_cut(frames_done_);
    }

    Context context_;
    VirtualFile file_;
    SoundFile sound_;
    PartInfo part_;
    std::uint64_t frames_done_ = 0;
    bool is_cut_ = false;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_whole_file(const Context& context, const Corrections& corrections) {
    auto decoder = std::make_unique<SndfileDecoder>(context, corrections);
    if (!decoder->begin(corrections)) return nullptr;
    return decoder;
}

}  // namespace fftpipe::audio
