// Which files in a folder, and which members of a tar, are inputs.
#pragma once

#include <string>
#include <vector>

namespace fftpipe::batch {

class Extensions {
public:
    /// Without any, the usual ones of signals count.
    explicit Extensions(const std::vector<std::string>& given);

    bool takes_file(const std::string& path) const;
    /// The extensions of tars are for finding those, and do not count here.
    bool takes_member(const std::string& name) const;
    bool is_usual() const { return endings_.empty(); }

private:
    std::vector<std::string> endings_;
    std::vector<std::string> member_endings_;
};

struct FoundFile {
    std::string path;
    std::string below;  ///< its path below the folder that was searched
};

/// The inputs in `folder` and below it, but not in `output_folder`. With the usual extensions, those are its
/// tars only if it has no others, since a corpus often lies beside the archive that it came in.
std::vector<FoundFile> search_folder(const std::string& folder, const Extensions& extensions,
                                     const std::string& output_folder);

}  // namespace fftpipe::batch
