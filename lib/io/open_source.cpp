// Which reader an input gets: the one that --from or the extension names, else the one that knows its
// content.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <future>

#include "fftpipe/error.hpp"
#include "io/audio/audio_source.hpp"
#include "io/audio/decoder.hpp"
#include "io/audio/resynchronise.hpp"
#include "io/extension.hpp"
#include "io/npy.hpp"
#include "io/packed_source.hpp"
#include "io/parameter_file.hpp"
#include "io/raw_source.hpp"
#include "io/source.hpp"
#include "io/stream.hpp"
#include "io/text/lines.hpp"
#include "io/text/text_source.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view raw_types_help = "u8, s8, s16, s32, f16, f32 or f64, with c in front for complex";

bool is_sigmf(const std::string& extension) {
    return extension == "sigmf-meta" || extension == "sigmf-data";
}

/// These come before a search for frames, which would find those of a file within.
void refuse_archives(ByteInput& input) {
    struct Refusal {
        std::string_view magic;
        std::size_t offset;
        std::string_view cause;
    };
    static constexpr auto refusals = std::to_array<Refusal>({
        {"\x1F\x8B\x08", 0, "it is compressed. Pipe it through gzip -d"},
        {"1AY&SY", 4, "it is compressed. Pipe it through bzip2 -d"},
        {"\3757zXZ", 0, "it is compressed. Pipe it through xz -d"},
        {"\x28\xB5\x2F\xFD", 0, "it is compressed. Pipe it through zstd -d"},
        {"PK\3\4", 0,
         "it is a ZIP archive, as .npz and .xlsx files are. Unpack it, or save it as .npy or CSV"},
        {"ustar", 257, "it is a tar archive, as .sigmf files are. Unpack it with tar -xf"},
        {"\x89HDF", 0, "it is an HDF5 file. Save the signal as .npy"},
    });
    const std::string_view start = input.peek_at_least(1);
    for (const auto& [magic, offset, cause] : refusals) {
        if (audio::has_at(start, offset, magic)) input.fail(cause);
    }
}

/// A header would pass for samples, and the samples might be of another type.
void refuse_header(ByteInput& input, const std::string& type, bool is_named_by_option) {
    const std::string_view format = is_npy(input)      ? ".npy"
                                    : is_stream(input) ? "fftpipe stream"
                                    : input.peek(4) == "ID3\3" || input.peek(4) == "ID3\4"
                                        ? "tagged audio"
                                        : audio::header_name(input.peek(16));
    if (format.empty()) return;
    const bool has_channels = type.starts_with('c') && !is_npy(input) && !is_stream(input);
    throw UsageError(fmt::format("{}: its header says {}, so it is not raw {}. {}{}", input.name(), format,
                                 type, is_named_by_option ? "Leave out --from" : "Give it another extension",
                                 has_channels ? ". To read two channels as I and Q: ffmpeg -i FILE -f f32le "
                                                "- | fftpipe ... --from cf32 --rate HZ"
                                              : ""));
}

[[noreturn]] void refuse_unknown_content(ByteInput& input) {
    const std::string_view start = input.peek(4);
    const bool may_be_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
    input.fail(
        fmt::format("its format is not known. For raw samples, give --from with their type: {}{}{}",
                    raw_types_help, input.size() ? "" : ". If another fftpipe wrote it, give that one -p",
                    may_be_utf16 ? ". For UTF-16 text, pipe it through iconv -f UTF-16 -t UTF-8" : ""));
}

/// Some formats open only once their pipe has ended, which a live one never does.
std::unique_ptr<Source> open_piped_audio(ByteInput input, const audio::Signature& signature, bool f64,
                                         Reporter& reporter) {
    std::future<void> watch;
    // Destroyed first, which ends the watch.
    std::promise<void> opening;
    watch = std::async(std::launch::async, [opened = opening.get_future(), name = input.name(), &reporter] {
        if (opened.wait_for(std::chrono::seconds(3)) == std::future_status::ready) return;
        reporter.note(name +
                      ": still waiting. AAC, mu-law and the like are read only once the pipe has ended; "
                      "send live audio as linear WAV, FLAC, Ogg or MP3");
    });
    return audio::open_audio(std::move(input), signature, f64, reporter);
}

std::unique_ptr<Source> open_by_content(ByteInput input, const std::string& path, const InputOptions& options,
                                        Reporter& reporter) {
    if (input.at_end()) input.fail("it is empty");
    if (is_npy(input)) return open_npy(std::move(input), path, options, reporter);
    if (is_stream(input)) return open_stream(std::move(input), options.rate);
    audio::skip_leading_tags(input);
    auto signature = audio::recognise(input);
    if (!signature && input.position() == 0 && text::looks_like_text(input.peek_at_least(1).substr(0, 512))) {
        return text::open_text(std::move(input), options, reporter);
    }
    if (!signature) {
        refuse_archives(input);
        signature = audio::resynchronise(input);
    }
    if (!signature) refuse_unknown_content(input);
    if (!input.size()) return open_piped_audio(std::move(input), *signature, options.f64, reporter);
    return audio::open_audio(std::move(input), *signature, options.f64, reporter);
}

std::unique_ptr<Source> open_by_name(const std::string& path, const InputOptions& options,
                                     Reporter& reporter) {
    if (options.from == "text") return text::open_text(ByteInput(path), options, reporter);
    const std::string extension = extension_of(path);
    const std::string& type_name = options.from.empty() ? extension : options.from;
    if (const auto type = raw_type_named(type_name)) {
        ByteInput input(path);
        refuse_header(input, type_name, !options.from.empty());
        SourceInfo info = describe_raw(input.name(), *type, options);
        return open_packed(std::move(input), std::move(info), type->numbers, reporter);
    }
    if (!options.from.empty()) {
        throw UsageError(fmt::format("--from {} is not known. Give text, or a raw type: {}", options.from,
                                     raw_types_help));
    }
    if (is_sigmf(extension)) return open_sigmf(path, options, reporter);
    return open_by_content(ByteInput(path), path, options, reporter);
}

/// TypeScript has the extensions of MPEG-TS.
bool holds_broadcast(const std::string& path) try {
    if (!std::filesystem::is_regular_file(path)) return false;
    ByteInput input(path);
    return !text::looks_like_text(input.peek(512));
} catch (const std::exception&) {
    return true;  // opening it will name the fault
}

/// An option that the input overrules would otherwise be ignored without a word.
void refuse_contradictions(const SourceInfo& source, const InputOptions& options) {
    const ArrayInfo& array = source.array;
    if (options.rate && array.rate && *array.rate != *options.rate) {
        throw UsageError(
            fmt::format("{}: it states its own rate of {} Hz. To convert it, give --resample {} in place of "
                        "--rate. If that rate is wrong, give --force-rate {}",
                        source.name, *array.rate, *options.rate, *options.rate));
    }
    if (!options.column.empty() && source.kind != SourceKind::text) {
        throw UsageError(source.name + ": --column is for text. To pick a channel, give --channel");
    }
    const auto channel = array.find(Role::channel);
    if (options.channels && source.kind != SourceKind::text &&
        (!channel || array.dimensions[*channel].size != *options.channels)) {
        throw UsageError(
            source.name +
            ": it states its own shape, and --channels is for raw input. To pick a channel, give --channel");
    }
}

/// The same values at another rate. Parts that differ in theirs keep their proportions.
class ForcedRate final : public Source {
public:
    ForcedRate(std::unique_ptr<Source> source, double rate)
        : source_(std::move(source)), rate_(rate), stated_rate_(source_->info().array.rate.value_or(rate)) {
        describe();
    }

    const SourceInfo& info() const override { return info_; }
    std::uint64_t skip(std::uint64_t steps) override { return source_->skip(steps); }

    std::size_t read(std::span<std::byte> buffer) override try {
        const std::size_t bytes = source_->read(buffer);
        if (bytes == 0) describe();
        return bytes;
    } catch (const FormatChange&) {
        describe();
        throw;
    }

private:
    void describe() {
        info_ = source_->info();
        ArrayInfo& array = info_.array;
        array.rate = rate_ * (array.rate.value_or(stated_rate_) / stated_rate_);
        for (double& frequency : array.band_frequencies) frequency *= rate_ / stated_rate_;
    }

    std::unique_ptr<Source> source_;
    double rate_;
    double stated_rate_;
    SourceInfo info_;
};

}  // namespace

std::unique_ptr<Source> open_source(const std::string& path, const InputOptions& options,
                                    Reporter& reporter) {
    InputOptions stated = options;
    if (options.forced_rate) stated.rate = options.forced_rate;
    auto source = open_by_name(path.empty() ? "-" : path, stated, reporter);
    if (options.forced_rate) source = std::make_unique<ForcedRate>(std::move(source), *options.forced_rate);
    refuse_contradictions(source->info(), options);
    return source;
}

std::vector<std::string> files_read_for(const std::string& path) {
    std::vector<std::string> files{path};
    const std::string extension = extension_of(path);
    if (extension == "npy" || path == "-") files.push_back(parameter_file_of(path));
    if (!is_sigmf(extension)) return files;
    for (std::string& file : sigmf_files(path)) {
        if (file != path) files.push_back(std::move(file));
    }
    return files;
}

bool has_signal_extension(const std::string& path) {
    static constexpr auto extensions = std::to_array<std::string_view>(
        {"3gp", "8svx", "aac", "ac3", "aif",  "aifc", "aiff", "amr",  "ape", "asf",  "au",
         "avi", "awb",  "bwf", "caf", "dff",  "dsf",  "eac3", "flac", "flv", "m2ts", "m4a",
         "m4b", "m4v",  "mka", "mkv", "mov",  "mp2",  "mp3",  "mp4",  "mpc", "mpeg", "mpg",
         "mxf", "oga",  "ogg", "ogv", "opus", "rf64", "shn",  "snd",  "sph", "spx",  "tak",
         "tta", "voc",  "w64", "wav", "wave", "weba", "webm", "wma",  "wmv", "wv",   "sigmf-meta"});
    const std::string extension = extension_of(path);
    if (extension == "ts" || extension == "mts") return holds_broadcast(path);
    return raw_type_named(extension) || std::ranges::find(extensions, extension) != extensions.end();
}

}  // namespace fftpipe
