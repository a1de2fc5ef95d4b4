#pragma once

#include <functional>

#include "io/bytes/descriptor.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// An input before it is opened. To read from a new kind of place, derive from it.
class Entry {
public:
    virtual ~Entry() = default;
    /// `reporter` must outlive the source.
    virtual std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const = 0;
    /// The files that `open` reads. No output may replace one, and a batch resumes only while they stay the
    /// same.
    virtual std::vector<std::string> files() const { return {}; }
    /// Whether reading may wait for values that do not exist yet.
    virtual bool may_be_live() const { return false; }
};

using SourceOpener = std::function<std::unique_ptr<Source>(const InputOptions&)>;

/// Opens a source, and applies the options that are the same for all formats: a forced rate, and I and Q.
/// Throws `UsageError` for options that the source contradicts.
std::unique_ptr<Source> open_with_options(const InputOptions& options, Reporter& reporter,
                                          const SourceOpener& open);

/// A path, or "-" for standard input.
class FileEntry final : public Entry {
public:
    explicit FileEntry(std::string path) : path_(path.empty() ? "-" : std::move(path)) {}
    std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const override;
    std::vector<std::string> files() const override;
    bool may_be_live() const override;

private:
    std::string path_;
};

/// A part of a file, such as an archive's member. `name` is for messages, and gives the extension.
class PartEntry final : public Entry {
public:
    PartEntry(FilePart part, std::string name) : part_(std::move(part)), name_(std::move(name)) {}
    std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const override;

private:
    FilePart part_;
    std::string name_;
};

}  // namespace fftpipe
