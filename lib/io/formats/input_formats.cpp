#include "io/formats/input_formats.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <future>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/extension.hpp"
#include "io/bytes/fields.hpp"
#include "io/formats/audio/audio_source.hpp"
#include "io/formats/audio/resynchronise.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/formats/npy/parameter_file.hpp"
#include "io/formats/raw/raw_source.hpp"
#include "io/formats/raw/sigmf_source.hpp"
#include "io/formats/stream.hpp"
#include "io/formats/text/text_source.hpp"
#include "io/values/packed_source.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view raw_types_help = "u8, s8, s16, s32, f16, f32 or f64, with c in front for complex";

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
        {"ustar", 257,
         "it is a tar archive, as .sigmf files are. Unpack it with tar -xf, or give X.tar to fftpipe batch"},
        {"\x89HDF", 0, "it is an HDF5 file. Save the signal as .npy"},
    });
    const std::string_view start = input.peek_at_least(1);
    for (const auto& [magic, offset, cause] : refusals) {
        if (has_at(start, offset, magic)) input.fail(cause);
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
    throw UsageError(
        fmt::format("{}: its header says {}, so it is not raw {}. {}{}", input.name(), format, type,
                    is_named_by_option ? spelled("Leave out `from`") : "Give it another extension",
                    has_channels ? spelled(". To read two channels as I and Q, give `iq`") : ""));
}

[[noreturn]] void refuse_unknown_content(ByteInput& input) {
    const std::string_view start = input.peek(4);
    const bool may_be_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
    input.fail(message("its format is not known. For raw samples, give `from` with their type: {}{}{}",
                       raw_types_help,
                       input.size() ? "" : spelled(". If another fftpipe wrote it, give that one `pipe`"),
                       may_be_utf16 ? ". For UTF-16 text, pipe it through iconv -f UTF-16 -t UTF-8" : ""));
}

struct Opening {
    ByteInput input;
    /// Empty for a part of a file.
    const std::string& path;
    const InputOptions& options;
    Reporter& reporter;
};

/// Returns null, with the input still there, if that is not in its format.
using Reader = std::unique_ptr<Source> (*)(Opening&);

std::unique_ptr<Source> read_raw(Opening& opening) {
    auto& [input, path, options, reporter] = opening;
    const std::string name = options.from.empty() ? extension_of(input.name()) : options.from;
    const auto type = raw_type_named(name);
    if (!type) return nullptr;
    refuse_header(input, name, !options.from.empty());
    SourceInfo info = describe_raw(input.name(), *type, options);
    return open_packed(std::move(input), std::move(info), type->numbers, reporter);
}

std::unique_ptr<Source> read_text_if(bool is_text, Opening& opening) {
    return is_text ? text::open_text(std::move(opening.input), opening.options, opening.reporter) : nullptr;
}

std::unique_ptr<Source> read_audio(const std::optional<audio::Signature>& signature, Opening& opening) {
    if (!signature) return nullptr;
    // Some formats open only once their pipe has ended, which a live one never does.
    std::future<void> watch;
    std::promise<void> opened;  // destroyed first, which ends the watch
    if (!opening.input.size()) {
        watch = std::async(
            std::launch::async, [done = opened.get_future(), name = opening.input.name(), &opening] {
                if (done.wait_for(std::chrono::seconds(3)) == std::future_status::ready) return;
                opening.reporter.note(
                    name +
                    ": still waiting. AAC, mu-law and the like are read only once the pipe has ended; "
                    "send live audio as linear WAV, FLAC, Ogg or MP3");
            });
    }
    return audio::open_audio(std::move(opening.input), *signature, opening.options.f64, opening.reporter);
}

/// In the order that they are asked: by name, by signature, and then by what the content looks like.
constexpr Reader readers[] = {
    [](Opening& it) { return read_text_if(it.options.from == "text", it); },
    read_raw,
    [](Opening& it) {
        return is_npy(it.input) ? open_npy(std::move(it.input), it.path, it.options, it.reporter) : nullptr;
    },
    [](Opening& it) {
        return is_stream(it.input) ? open_stream(std::move(it.input), it.options.rate) : nullptr;
    },
    [](Opening& it) {
        if (it.input.at_end()) it.input.fail("it is empty");
        audio::skip_leading_tags(it.input);
        return read_audio(audio::recognise(it.input), it);
    },
    [](Opening& it) {
        return read_text_if(
            it.input.position() == 0 && text::looks_like_text(it.input.peek_at_least(1).substr(0, 512)), it);
    },
    [](Opening& it) {
        refuse_archives(it.input);
        return read_audio(audio::resynchronise(it.input), it);
    },
};

void refuse_unknown_type(const InputOptions& options) {
    if (options.from.empty() || options.from == "text" || raw_type_named(options.from)) return;
    throw UsageError(
        message("`from` {} is not known. Give text, or a raw type: {}", options.from, raw_types_help));
}

std::unique_ptr<Source> ask_readers(Opening opening) {
    for (const Reader reader : readers) {
        if (auto source = reader(opening)) return source;
    }
    refuse_unknown_content(opening.input);
}

/// TypeScript has the extensions of MPEG-TS.
bool holds_broadcast(const std::string& path) try {
    if (!std::filesystem::is_regular_file(path)) return false;
    ByteInput input(path);
    return !text::looks_like_text(input.peek(512));
} catch (const std::exception&) {
    return true;  // opening it will name the fault
}

}  // namespace

std::unique_ptr<Source> open_any_format(const std::string& path, const InputOptions& options,
                                        Reporter& reporter) {
    // Its samples may be in another file.
    if (options.from.empty() && is_sigmf(path)) return open_sigmf(path, options, reporter);
    refuse_unknown_type(options);
    return ask_readers({ByteInput(path), path, options, reporter});
}

std::unique_ptr<Source> open_any_format(const FilePart& part, const std::string& name,
                                        const InputOptions& options, Reporter& reporter) {
    refuse_unknown_type(options);
    return ask_readers({ByteInput(part, name), "", options, reporter});
}

std::vector<std::string> files_read_for(const std::string& path) {
    std::vector<std::string> files{path};
    const std::string extension = extension_of(path);
    if (extension == "npy" || path == "-") files.push_back(parameter_file_of(path));
    if (!is_sigmf(path)) return files;
    for (std::string& file : sigmf_files(path)) {
        if (file != path) files.push_back(std::move(file));
    }
    return files;
}

bool has_signal_extension(const std::string& name) {
    static constexpr auto extensions = std::to_array<std::string_view>(
        {"3gp", "8svx", "aac", "ac3", "aif",  "aifc", "aiff", "amr",  "ape", "asf",  "au",
         "avi", "awb",  "bwf", "caf", "dff",  "dsf",  "eac3", "flac", "flv", "m2ts", "m4a",
         "m4b", "m4v",  "mka", "mkv", "mov",  "mp2",  "mp3",  "mp4",  "mpc", "mpeg", "mpg",
         "mxf", "oga",  "ogg", "ogv", "opus", "rf64", "shn",  "snd",  "sph", "spx",  "tak",
         "tta", "voc",  "w64", "wav", "wave", "weba", "webm", "wma",  "wmv", "wv"});
    const std::string extension = extension_of(name);
    return raw_type_named(extension) || std::ranges::find(extensions, extension) != extensions.end();
}

bool is_signal_file(const std::string& path) {
    const std::string extension = extension_of(path);
    if (extension == "ts" || extension == "mts") return holds_broadcast(path);
    return extension == "sigmf-meta" || has_signal_extension(path);
}

}  // namespace fftpipe
