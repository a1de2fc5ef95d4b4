#include "io/open_sink.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <filesystem>

#include "core/names.hpp"
#include "io/csv_sink.hpp"
#include "io/extension.hpp"
#include "io/interleaved_sinks.hpp"
#include "io/npy.hpp"
#include "io/stream.hpp"

namespace fftpipe {
namespace {

constexpr Names<OutputFormat, 4> other_extensions{{{"bin", OutputFormat::raw},
                                                   {"dat", OutputFormat::raw},
                                                   {"txt", OutputFormat::csv},
                                                   {"fftpipe", OutputFormat::stream}}};

/// Raw input is read as the type that its extension names, so raw output must be that type.
constexpr Names<SampleType, 6> typed_extensions{{{"f16", {Scalar::f16, false}},
                                                 {"f32", {Scalar::f32, false}},
                                                 {"f64", {Scalar::f64, false}},
                                                 {"cf16", {Scalar::f16, true}},
                                                 {"cf32", {Scalar::f32, true}},
                                                 {"cf64", {Scalar::f64, true}}}};

OutputFormat format_of_path(const OutputOptions& options) {
    const std::string extension = extension_of(options.path);
    if (const auto format = value_named(output_format_names, extension)) return *format;
    if (const auto format = value_named(other_extensions, extension)) return *format;
    if (value_named(typed_extensions, extension)) return OutputFormat::raw;
    std::error_code ignored;
    const auto status = std::filesystem::status(options.path, ignored);
    if (is_directory(status))
        throw UsageError(options.path + ": this is a folder. Give -o the name of a file");
    if (is_other(status) || options.path.starts_with("/dev/fd/")) return options.pipe_default;
    throw UsageError(
        options.path +
        ": the extension names no output format. Use .npy, .raw, .csv, .png, .wav or .flac, or add --to");
}

void check_bits(int bits, OutputFormat format) {
    if (format != OutputFormat::wav && format != OutputFormat::flac)
        throw UsageError("--bits is for WAV and FLAC output");
    if (bits != 16 && bits != 24) throw UsageError("--bits is 16 or 24");
}

void check_raw_extension(const std::string& path, SampleType type) {
    const auto named = value_named(typed_extensions, extension_of(path));
    if (!named || *named == type) return;
    throw UsageError(fmt::format("{}: the result's type is {}. Use that extension or .raw", path,
                                 name_in(typed_extensions, type)));
}

}  // namespace

OutputFormat choose_format(const OutputOptions& options) {
    const bool standard = is_standard_output(options.path);
    const bool terminal = standard ? isatty(STDOUT_FILENO) != 0
                                   : options.path == "/dev/tty" || options.path.starts_with("/dev/pts/");
    const OutputFormat format = options.format ? *options.format
                                : terminal     ? options.terminal_default
                                : standard     ? options.pipe_default
                                               : format_of_path(options);
    if (terminal && format != OutputFormat::csv && format != OutputFormat::terminal) {
        throw UsageError("binary data would garble the terminal. Add -o FILE, or pipe it to another program");
    }
    if (options.bits) check_bits(*options.bits, format);
    return format;
}

std::vector<std::uint64_t> stored_shape(OutputFormat format, const ArrayInfo& array) {
    if (format == OutputFormat::raw) return raw_shape(array);
    return format == OutputFormat::npy ? npy_shape(array) : array.numpy_shape();
}

OutputFile output_file(const OutputOptions& options) {
    return OutputFile(options.path, options.may_replace);
}

std::unique_ptr<Sink> open_sink(const OutputOptions& options, const ArrayInfo& array, Reporter& reporter) {
    switch (const OutputFormat format = choose_format(options)) {
        case OutputFormat::npy:
            return open_npy_sink(output_file(options), array, reporter);
        case OutputFormat::raw:
            check_raw_extension(options.path, array.type);
            return open_raw_sink(output_file(options), array);
        case OutputFormat::csv:
            return open_csv_sink(output_file(options), array);
        case OutputFormat::wav:
        case OutputFormat::flac:
            return open_audio_sink(output_file(options), format, options.bits, array, reporter);
        case OutputFormat::stream:
            return open_stream_sink(output_file(options), array);
        default:
            throw UsageError("only `spectrogram` and `psd` draw pictures. Write a .npy or .csv file");
    }
}

}  // namespace fftpipe
