// Where a result goes, and in which format.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/names.hpp"
#include "fftpipe/job.hpp"
#include "io/bytes/output_file.hpp"
#include "io/sink.hpp"

namespace fftpipe {

/// `terminal` is a picture drawn with text.
enum class OutputFormat { npy, raw, csv, png, wav, flac, sigmf, stream, terminal };

constexpr bool is_picture(OutputFormat format) {
    return format == OutputFormat::png || format == OutputFormat::terminal;
}

constexpr bool is_audio(OutputFormat format) {
    return format == OutputFormat::wav || format == OutputFormat::flac;
}

/// As the setting `to` and extensions spell them.
constexpr Names<OutputFormat, 8> output_format_names{{{"npy", OutputFormat::npy},
                                                      {"raw", OutputFormat::raw},
                                                      {"csv", OutputFormat::csv},
                                                      {"png", OutputFormat::png},
                                                      {"wav", OutputFormat::wav},
                                                      {"flac", OutputFormat::flac},
                                                      {"sigmf-meta", OutputFormat::sigmf},
                                                      {"fftpipe", OutputFormat::stream}}};

struct FormatRequest {
    std::optional<OutputFormat> format;
    /// The bits of a sample, for integer audio.
    std::optional<int> bits;
    /// What to write where neither `format` nor a name says.
    OutputFormat on_pipe = OutputFormat::raw;
    OutputFormat on_terminal = OutputFormat::csv;
};

/// The place of one result, before it is opened. To write to a new kind of place, derive from it.
class Destination {
public:
    virtual ~Destination() = default;
    /// Throws `UsageError` for a request that cannot be met here.
    virtual OutputFormat format_for(const FormatRequest& request) const = 0;
    /// Throws `UsageError` if writing here would replace one of these files.
    virtual void refuse_replacing(const std::vector<std::string>& /*inputs*/) const {}
    /// Whether writing here is no more than a copy.
    virtual bool is_memory() const { return false; }
    /// For numbers, which may flow in any order: each format puts them into its own. Throws `UsageError` for
    /// values that the format cannot hold. `reporter` must outlive the sink.
    virtual std::unique_ptr<Sink> open_array(const FormatRequest& request, const ArrayInfo& array,
                                             Reporter& reporter) const = 0;
    /// For a picture or a table that the caller composes.
    virtual OutputFile open_file() const = 0;
};

/// A path, whose extension names the format, or "-" for standard output.
class FileDestination final : public Destination {
public:
    /// `may_replace` is as `OutputFile` takes it.
    explicit FileDestination(std::string path, bool may_replace = true)
        : path_(std::move(path)), may_replace_(may_replace) {}

    bool is_terminal() const;
    OutputFormat format_for(const FormatRequest& request) const override;
    void refuse_replacing(const std::vector<std::string>& inputs) const override;
    std::unique_ptr<Sink> open_array(const FormatRequest& request, const ArrayInfo& array,
                                     Reporter& reporter) const override;
    OutputFile open_file() const override { return OutputFile(path_, may_replace_); }

private:
    std::string path_;
    bool may_replace_;
};

/// The bytes that a file of the requested format would have, without the files beside it.
class SpoolDestination final : public Destination {
public:
    /// `name` is for messages.
    SpoolDestination(std::shared_ptr<Spool> spool, std::string name)
        : spool_(std::move(spool)), name_(std::move(name)) {}

    OutputFormat format_for(const FormatRequest& request) const override;
    std::unique_ptr<Sink> open_array(const FormatRequest& request, const ArrayInfo& array,
                                     Reporter& reporter) const override;
    OutputFile open_file() const override { return {spool_, name_}; }

private:
    std::shared_ptr<Spool> spool_;
    std::string name_;
};

/// Appends the values to `array` as they flow, and describes them at the end.
class MemoryDestination final : public Destination {
public:
    explicit MemoryDestination(Array& array) : array_(array) {}

    bool is_memory() const override { return true; }
    OutputFormat format_for(const FormatRequest& request) const override;
    std::unique_ptr<Sink> open_array(const FormatRequest& request, const ArrayInfo& array,
                                     Reporter& reporter) const override;
    OutputFile open_file() const override;

private:
    Array& array_;
};

/// Every file that writing an array to `path` makes, but for the parameters of a .npy file.
std::vector<std::string> files_written_for(const std::string& path);

/// The shape of `array` in a file of this format: in raw output, slowest axis first.
std::vector<std::uint64_t> stored_shape(OutputFormat format, const ArrayInfo& array);

}  // namespace fftpipe
