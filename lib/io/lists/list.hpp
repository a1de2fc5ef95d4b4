// Lists of inputs: plain paths, NeMo's JSON lines, and Kaldi's data folders.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fftpipe {

/// A part of a recording, or all of it, with what its list says about it.
struct Segment {
    /// A relative path that stays below any folder that it is joined to. Empty if the list gives none.
    std::string id;
    /// The recording's path as the list has it, which is the same from any working folder.
    std::string listed_path;
    /// In seconds.
    std::optional<double> start;
    std::optional<double> duration;
    /// The text of a JSON object with all but the path, such as the transcript.
    std::string fields;
};

struct ListedInput {
    std::string path;
    /// Null in a plain list.
    std::shared_ptr<const Segment> segment;
};

/// "-" is standard input. The extension .scp means Kaldi's format, and .jsonl or an object at the start means
/// NeMo's. Throws an `Error` that names the first line at fault.
std::vector<ListedInput> read_list(const std::string& path);

}  // namespace fftpipe
