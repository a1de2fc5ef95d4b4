// ffmpeg is started rather than linked, because loading its libraries would slow down every command.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>

#include "io/audio/child_process.hpp"
#include "io/audio/decoders.hpp"

namespace fftpipe::audio {
namespace {

/// The file is ffmpeg's standard input, opened anew so that it can seek. ffmpeg thus never sees a name that
/// it could take for an option, a protocol or a hint at the format.
std::vector<std::string> ffmpeg_arguments(const Context& context) {
    // clang-format off
    return {"ffmpeg", "-nostdin", "-v", "repeat+level+warning", "-protocol_whitelist", "file",
            "-skip_initial_bytes", std::to_string(context.input.position()), "-i", "file:/dev/stdin",
            "-map", "0:a:0", "-map_metadata", "-1", "-c:a", context.f64 ? "pcm_f64le" : "pcm_f32le", "-f", "wav", "-"};
    // clang-format on
}

bool tells_of_a_cut(std::string_view messages) {
    constexpr std::array phrases{"partial file",           "ended prematurely", "incomplete frame",
                                 "Input buffer exhausted", "Truncating packet", "Packet corrupt"};
    return std::ranges::any_of(
        phrases, [&](const char* phrase) { return messages.find(phrase) != std::string_view::npos; });
}

std::size_t count_decoding_errors(std::string_view messages) {
    std::size_t count = 0;
    // The wording depends on ffmpeg's version.
    for (const std::string_view phrase : {"Error while decoding", "Decoding error", "packet to decoder"}) {
        for (auto at = messages.find(phrase); at != std::string_view::npos;
             at = messages.find(phrase, at + 1))
            ++count;
    }
    return count;
}

/// Empty for none. The "[mov @ 0x55d0] [error] " or the file's name that it begins with is left out.
std::string first_error(std::string_view messages) {
    messages.remove_prefix(std::min({messages.find("[error] "), messages.find("[fatal] "), messages.size()}));
    std::string_view line = messages.substr(0, messages.find('\n'));
    for (const std::string_view end : {"] ", "/dev/stdin: "}) {
        if (const auto at = line.rfind(end); at != std::string_view::npos)
            line.remove_prefix(at + end.size());
    }
    return std::string(line);
}

class FfmpegDecoder final : public Decoder {
public:
    FfmpegDecoder(const Context& context, std::string_view format_name)
        : context_(context),
          ffmpeg_(ffmpeg_arguments(context), context.input.descriptor()),
          output_(ffmpeg_.take_output(), context.input.name()) {
        if (!ffmpeg_.started()) {
            context.input.fail(
                fmt::format("this {} file needs ffmpeg, which is not on PATH. Install ffmpeg, or convert the "
                            "file to WAV or FLAC",
                            format_name));
        }
        if (output_.at_end()) {
            ffmpeg_.wait();
            const std::string messages = ffmpeg_.messages();
            if (messages.find("matches no streams") != std::string::npos)
                context.input.fail("there is no audio in it");
            context.input.fail(fmt::format(
                "it starts like {}, but is damaged or incomplete (ffmpeg: {}). If it is raw samples, give "
                "their type with --from",
                format_name, first_error(messages)));
        }
        samples_ = open_wav({output_, context.reporter, context.f64});
    }

    PartInfo info() const override { return samples_->info(); }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = samples_->read(buffer);
        if (bytes == 0) finish();
        return bytes;
    }

private:
    void finish() {
        const bool succeeded = ffmpeg_.wait();
        const std::string messages = ffmpeg_.messages();
        context_.input.skip_rest();
        const std::string error = first_error(messages);
        const bool cut = tells_of_a_cut(messages);
        if (!succeeded && error.empty())
            context_.input.fail("ffmpeg was stopped before it had decoded all of it");
        // A cut spoils the last packet only.
        if (!succeeded || count_decoding_errors(messages) > (cut ? 1 : 0))
            context_.fail_as_damaged("ffmpeg: " + error);
        if (cut) {
            context_.warn_of_early_end();
        } else if (!error.empty()) {
            context_.warn("ffmpeg: " + error);
        }
    }

    Context context_;
    ChildProcess ffmpeg_;
    ByteInput output_;
    std::unique_ptr<Decoder> samples_;
};

}  // namespace

std::unique_ptr<Decoder> open_with_ffmpeg(const Context& context, std::string_view format_name) {
    context.input.spool();
    return std::make_unique<FfmpegDecoder>(context, format_name);
}

}  // namespace fftpipe::audio
