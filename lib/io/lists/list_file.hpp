// What the readers of lists share.
#pragma once

#include <unordered_map>

#include "io/bytes/byte_input.hpp"
#include "io/lists/list.hpp"

namespace fftpipe::lists {

std::string_view trimmed(std::string_view text);

/// A list's lines, without a byte order mark and carriage returns.
class ListFile {
public:
    explicit ListFile(const std::string& path);

    /// What is still to be read.
    std::string_view rest() const { return rest_; }
    /// The next that is not empty.
    std::optional<std::string_view> next_line(char separator = '\n');
    /// The path of a file in the list's folder.
    std::string beside(const std::string& name) const;
    /// The first of these readings of a listed path that exists, or else the first.
    static std::string existing(const std::string& usual, const std::string& other);

    // These are about the line that was read last.
    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails for what is no file's name, such as a shell command.
    void check_path(std::string_view path) const;
    /// Fails if an earlier line had the same.
    void check_new(const std::string& id);
    /// The same, and for an ID that could lead out of a folder.
    void check_id(const std::string& id);
    /// A time from 0 on. With `may_be_open`, -1 gives nothing, which stands for the recording's end.
    std::optional<double> seconds(std::string_view name, std::string_view text,
                                  bool may_be_open = false) const;

private:
    std::string path_;
    ByteInput input_;
    std::string_view rest_;
    std::uint64_t line_ = 0;
    std::unordered_map<std::string, std::uint64_t> lines_of_ids_;
};

std::vector<ListedInput> read_json_lines(ListFile& list);
/// `recordings` is wav.scp. The files `segments`, `text` and `utt2spk` are read if they are beside it.
std::vector<ListedInput> read_kaldi_folder(ListFile& recordings);

}  // namespace fftpipe::lists
