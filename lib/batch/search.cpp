#include "batch/search.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <memory>
#include <set>

#include "batch/paths.hpp"
#include "core/ascii.hpp"
#include "io/formats/input_formats.hpp"

namespace fftpipe::batch {
namespace {

namespace fs = std::filesystem;

bool has_ending(const std::string& name, const std::vector<std::string>& endings) {
    const std::string lowered = lower_case(name);
    return std::ranges::any_of(endings, [&](const std::string& ending) { return lowered.ends_with(ending); });
}

/// Lists a folder and those below it, each once. Links to folders come last, so that a folder that has a name
/// of its own goes by it.
class FolderSearch {
public:
    FolderSearch(const Extensions& extensions, const std::string& output_folder) : extensions_(extensions) {
        is_new(output_folder);
    }

    std::vector<FoundFile> search(const std::string& folder) {
        is_new(folder);
        list({folder, ""});
        for (; !linked_.empty(); linked_.pop_front()) {
            if (is_new(linked_.front().path)) list(linked_.front());
        }
        std::vector<FoundFile> found = std::move(files_.empty() && extensions_.is_usual() ? tars_ : files_);
        found.insert(found.end(), unreadable_.begin(), unreadable_.end());
        return found;
    }

private:
    bool is_new(const std::string& folder) {
        struct stat status {};
        return stat(folder.c_str(), &status) != 0 || seen_.emplace(status.st_dev, status.st_ino).second;
    }

    void list(const FoundFile& folder) {
        std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.path.c_str()), closedir);
        if (!stream && folder.below.empty()) throw_system_error(folder.path);
        if (!stream) return unreadable_.push_back(folder);
        std::vector<std::pair<std::string, unsigned char>> entries;
        while (const dirent* entry = readdir(stream.get())) {
            if (entry->d_name[0] != '.') entries.emplace_back(entry->d_name, entry->d_type);
        }
        stream.reset();
        std::ranges::sort(entries);
        for (const auto& [name, type] : entries)
            take({joined(folder.path, name), joined(folder.below, name)}, type);
    }

    void take(FoundFile entry, unsigned char type) {
        std::error_code ignored;
        const fs::file_type kind =
            type == DT_REG ? fs::file_type::regular : fs::status(entry.path, ignored).type();
        // A FIFO would keep the batch waiting. A broken link is a missing input.
        if (fs::is_other(fs::file_status(kind))) return;
        if (kind != fs::file_type::directory) {
            if (extensions_.takes_file(entry.path)) {
                files_.push_back(std::move(entry));
            } else if (has_tar_extension(entry.path)) {
                tars_.push_back(std::move(entry));
            }
        } else if (fs::is_symlink(entry.path, ignored)) {
            linked_.push_back(std::move(entry));
        } else if (is_new(entry.path)) {
            list(entry);
        }
    }

    const Extensions& extensions_;
    std::vector<FoundFile> files_;
    std::vector<FoundFile> tars_;
    /// Folders, which fail in their turn as inputs.
    std::vector<FoundFile> unreadable_;
    std::set<std::pair<dev_t, ino_t>> seen_;
    std::deque<FoundFile> linked_;
};

}  // namespace

Extensions::Extensions(const std::vector<std::string>& given) {
    for (const std::string& each : given) {
        const std::string& ending =
            endings_.emplace_back(lower_case(each.starts_with('.') ? each : '.' + each));
        if (!has_tar_extension(ending) && ending != ".gz") member_endings_.push_back(ending);
    }
}

bool Extensions::takes_file(const std::string& path) const {
    return endings_.empty() ? is_signal_file(path) : has_ending(path, endings_);
}

bool Extensions::takes_member(const std::string& name) const {
    // Such as the ._x.wav that macOS adds for each x.wav.
    if (name.compare(folder_of(name).size(), 1, ".") == 0) return false;
    return member_endings_.empty() ? has_signal_extension(name) : has_ending(name, member_endings_);
}

std::vector<FoundFile> search_folder(const std::string& folder, const Extensions& extensions,
                                     const std::string& output_folder) {
    return FolderSearch(extensions, output_folder).search(folder);
}

}  // namespace fftpipe::batch
