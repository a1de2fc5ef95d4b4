// What a manifest says of an input, and its line of JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "batch/inputs.hpp"

namespace fftpipe::batch {

enum class Status { ok, failed, skipped };

/// Stands for a name, which JSON cannot hold exactly unless it is UTF-8.
using OutputKey = std::uint64_t;

struct Record {
    /// Its `output` is the tar's for a member, and empty for an input that failed to get into a pack.
    File file;
    /// The input's name in its tar, or the result's in its pack.
    std::string member;
    /// Of `member`, in a pack.
    std::optional<OutputKey> packed_key;
    std::string absolute_input;
    Status status = Status::failed;
    std::vector<std::uint64_t> shape;
    std::optional<double> seconds;
    std::optional<double> rate;
    std::string error;
    std::vector<std::string> warnings;
    std::string recipe;       ///< a hash of the options
    std::string fingerprint;  ///< of the input and the options
    std::string written;      ///< the same for the output
};

/// Of its output, or of its place among the failures of packing.
OutputKey key_of(const Record& record);

/// The lines of all the records of one output.
std::string lines_of(const std::vector<Record>& records);

struct ParsedLine {
    Record record;
    OutputKey key = 0;
    /// Its place among the lines of its output.
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    /// What `record.recipe` stands for, on one line of a manifest.
    std::vector<std::string> options;
};

/// Nothing if it is not one of ours. Removes the options from `line`. `path` is for messages.
std::optional<ParsedLine> parse_line(std::string& line, const std::string& path);

/// Whether one of our lines could begin so.
bool may_begin_line(std::string_view text);

/// Adds the options to the first of `lines`.
void add_options(std::string& lines, const std::vector<std::string>& options);

/// `text` as a manifest holds it.
std::string as_recorded(const std::string& text);

}  // namespace fftpipe::batch
