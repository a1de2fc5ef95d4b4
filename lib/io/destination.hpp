// The choice of an output format, and the sinks of all formats but pictures.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/names.hpp"
#include "core/reporter.hpp"
#include "io/output_file.hpp"
#include "io/sink.hpp"

namespace fftpipe {

/// `terminal` is a picture drawn with text.
enum class OutputFormat { npy, raw, csv, wav, flac, stream, png, terminal };

struct OutputOptions {
    std::string path;                    ///< -o; empty or "-" is standard output
    std::optional<OutputFormat> format;  ///< --to, or `stream` for -p
    std::optional<int> bits;             ///< --bits
    bool may_replace = true;             ///< as `OutputFile` takes it
    /// What standard output gets when no format is stated. The command sets these.
    OutputFormat pipe_default = OutputFormat::raw;
    OutputFormat terminal_default = OutputFormat::csv;
};

/// As `--to` and extensions spell them.
constexpr Names<OutputFormat, 6> output_format_names{{{"npy", OutputFormat::npy},
                                                      {"raw", OutputFormat::raw},
                                                      {"csv", OutputFormat::csv},
                                                      {"png", OutputFormat::png},
                                                      {"wav", OutputFormat::wav},
                                                      {"flac", OutputFormat::flac}}};

/// The stated format, else that of the extension, else a default. Throws `UsageError` for an unknown
/// extension, for binary data on a terminal, and for `bits` that the format does not have.
OutputFormat choose_format(const OutputOptions& options);

/// The shape of `array` in a file of this format: in raw output, slowest axis first.
std::vector<std::uint64_t> stored_shape(OutputFormat format, const ArrayInfo& array);

OutputFile output_file(const OutputOptions& options);

/// Opens the output at once, so that a bad path fails before any work. Throws `UsageError` for pictures and
/// for values that the format cannot hold. `reporter` must outlive the sink.
/// Values may flow in any order: each format puts them into its own.
std::unique_ptr<Sink> open_sink(const OutputOptions& options, const ArrayInfo& array, Reporter& reporter);

}  // namespace fftpipe
