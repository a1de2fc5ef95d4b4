#include "io/destination.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <filesystem>

#include "core/arithmetic.hpp"
#include "core/names.hpp"
#include "core/setting.hpp"
#include "io/bytes/extension.hpp"
#include "io/formats/csv_sink.hpp"
#include "io/formats/interleaved_sinks.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/formats/raw/sigmf_sink.hpp"
#include "io/formats/raw/sigmf_source.hpp"
#include "io/formats/stream.hpp"

namespace fftpipe {
namespace {

constexpr Names<OutputFormat, 4> other_extensions{{{"bin", OutputFormat::raw},
                                                   {"dat", OutputFormat::raw},
                                                   {"txt", OutputFormat::csv},
                                                   {"sigmf-data", OutputFormat::sigmf}}};

/// Raw input is read as the type that its extension names, so raw output must be that type.
constexpr Names<SampleType, 7> typed_extensions{{{"f16", {Scalar::f16, false}},
                                                 {"f32", {Scalar::f32, false}},
                                                 {"f64", {Scalar::f64, false}},
                                                 {"cf16", {Scalar::f16, true}},
                                                 {"cf32", {Scalar::f32, true}},
                                                 {"cf64", {Scalar::f64, true}},
                                                 {"cfile", {Scalar::f32, true}}}};

OutputFormat format_of_path(const std::string& path, OutputFormat on_pipe) {
    const std::string extension = extension_of(path);
    if (const auto format = value_named(output_format_names, extension)) return *format;
    if (const auto format = value_named(other_extensions, extension)) return *format;
    if (value_named(typed_extensions, extension)) return OutputFormat::raw;
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (is_directory(status))
        throw UsageError(message("{}: this is a folder. Give `output` the name of a file", path));
    if (is_other(status) || path.starts_with("/dev/fd/")) return on_pipe;
    throw UsageError(message(
        "{}: the extension names no output format. Use .npy, .raw, .csv, .png, .wav, .flac or .sigmf-meta, "
        "or add `to`",
        path));
}

void check_raw_extension(const std::string& path, SampleType type) {
    const auto named = value_named(typed_extensions, extension_of(path));
    if (!named || *named == type) return;
    throw UsageError(fmt::format("{}: the result's type is {}. Use that extension or .raw", path,
                                 name_in(typed_extensions, type)));
}

/// For the formats that are one file.
std::unique_ptr<Sink> open_sink(OutputFile file, OutputFormat format, std::optional<int> bits,
                                const ArrayInfo& array, Reporter& reporter) {
    switch (format) {
        case OutputFormat::npy:
            return open_npy_sink(std::move(file), array, reporter);
        case OutputFormat::csv:
            return open_csv_sink(std::move(file), array);
        case OutputFormat::wav:
        case OutputFormat::flac:
            return open_audio_sink(std::move(file), format, bits, array, reporter);
        case OutputFormat::stream:
            return open_stream_sink(std::move(file), array);
        default:
            return open_raw_sink(std::move(file), array);
    }
}

class ArraySink final : public Sink {
public:
    explicit ArraySink(Array& array) : array_(array) {}

    void write(std::span<const std::byte> values) override {
        array_.bytes.insert(array_.bytes.end(), values.begin(), values.end());
    }

    void finish(const ArrayInfo& whole) override {
        array_ = {whole.type.scalar,       whole.type.complex, whole.numpy_shape(), {},
                  std::move(array_.bytes), whole.rate};
        const std::vector<std::uint64_t> sizes = whole.sizes();
        for (const std::size_t index : whole.numpy_order)
            array_.strides.push_back(product(std::vector(sizes.begin() + index + 1, sizes.end())));
    }

private:
    Array& array_;
};

}  // namespace

bool FileDestination::is_terminal() const {
    return is_standard_output(path_) ? isatty(STDOUT_FILENO) != 0
                                     : path_ == "/dev/tty" || path_.starts_with("/dev/pts/");
}

OutputFormat FileDestination::format_for(const FormatRequest& request) const {
    const bool terminal = is_terminal();
    const OutputFormat format = request.format              ? *request.format
                                : terminal                  ? request.on_terminal
                                : is_standard_output(path_) ? request.on_pipe
                                                            : format_of_path(path_, request.on_pipe);
    if (terminal && format != OutputFormat::csv && format != OutputFormat::terminal)
        throw UsageError(message(
            "binary data would garble the terminal. Add `output` FILE, or pipe it to another program"));
    if (request.bits && !is_audio(format)) throw UsageError(message("`bits` is for WAV and FLAC output"));
    return format;
}

void FileDestination::refuse_replacing(const std::vector<std::string>& inputs) const {
    for (const std::string& file : files_written_for(path_)) refuse_overwriting_input(inputs, file);
}

std::unique_ptr<Sink> FileDestination::open_array(const FormatRequest& request, const ArrayInfo& array,
                                                  Reporter& reporter) const {
    const OutputFormat format = format_for(request);
    if (format == OutputFormat::sigmf) return open_sigmf_sink(path_, may_replace_, array);
    if (format == OutputFormat::raw) check_raw_extension(path_, array.type);
    return open_sink(open_file(), format, request.bits, array, reporter);
}

OutputFormat SpoolDestination::format_for(const FormatRequest& request) const {
    if (request.format == OutputFormat::sigmf)
        throw UsageError(message("SigMF is two files, and cannot be a member of a tar. Choose another `to`"));
    return request.format.value_or(OutputFormat::npy);
}

std::unique_ptr<Sink> SpoolDestination::open_array(const FormatRequest& request, const ArrayInfo& array,
                                                   Reporter& reporter) const {
    return open_sink(open_file(), format_for(request), request.bits, array, reporter);
}

OutputFormat MemoryDestination::format_for(const FormatRequest& request) const {
    if (request.format || request.bits) throw UsageError(message("`to` and `bits` are for files"));
    return OutputFormat::npy;
}

std::unique_ptr<Sink> MemoryDestination::open_array(const FormatRequest&, const ArrayInfo& array,
                                                    Reporter&) const {
    if (array.layout == Layout::block) throw UsageError(message("`layout` block is for files"));
    return std::make_unique<ArraySink>(array_);
}

OutputFile MemoryDestination::open_file() const {
    throw UsageError("this result is no array; write it to a file");
}

std::vector<std::string> files_written_for(const std::string& path) {
    if (!is_sigmf(path)) return {path};
    return {sigmf_companion(path, "meta"), sigmf_companion(path, "data")};
}

std::vector<std::uint64_t> stored_shape(OutputFormat format, const ArrayInfo& array) {
    if (format == OutputFormat::raw || format == OutputFormat::sigmf) return raw_shape(array);
    return format == OutputFormat::npy ? npy_shape(array) : array.numpy_shape();
}

}  // namespace fftpipe
