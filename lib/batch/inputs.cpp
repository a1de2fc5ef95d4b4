#include "batch/inputs.hpp"

#include <dirent.h>
#include <spdlog/fmt/fmt.h>
#include <sys/stat.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <memory>
#include <set>

#include "batch/manifest.hpp"
#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/ascii.hpp"
#include "io/bytes/byte_input.hpp"
#include "io/formats/input_formats.hpp"

namespace fftpipe::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_list_bytes = 1 << 30;

/// One path a line, or as from `find -print0`.
void read_list(const std::string& list, std::vector<std::string>& paths) {
    ByteInput input(list);
    std::string_view text = input.peek(most_list_bytes + 1);
    if (text.size() > most_list_bytes) input.fail("the list is longer than 1 GiB. Split it");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.starts_with("\xFF\xFE"))
        input.fail("the list is UTF-16. Pipe it through iconv -f UTF-16 -t UTF-8");
    const char separator = text.find('\0') == std::string_view::npos ? '\n' : '\0';
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find(separator));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (separator == '\n' && line.ends_with('\r')) line.remove_suffix(1);
        if (!line.empty()) paths.emplace_back(line == "-" ? "./-" : line);
    }
}

/// Lists a folder and those below it, each once. Links to folders come last, so that a folder that has a name
/// of its own goes by it.
class FolderSearch {
public:
    FolderSearch(const Inputs& inputs, const std::string& output_folder, std::vector<File>& files)
        : files_(files) {
        for (const std::string& each : inputs.extensions) {
            endings_.push_back(lower_case(each.starts_with('.') ? each : '.' + each));
        }
        is_new(output_folder);
    }

    void search(const std::string& folder) {
        is_new(folder);
        list({folder, ""});
        for (; !linked_.empty(); linked_.pop_front()) {
            if (is_new(linked_.front().input)) list(linked_.front());
        }
    }

private:
    bool is_new(const std::string& folder) {
        struct stat status {};
        return stat(folder.c_str(), &status) != 0 || seen_.emplace(status.st_dev, status.st_ino).second;
    }

    bool is_wanted(const std::string& path, const std::string& name) const {
        if (endings_.empty()) return has_signal_extension(path);
        const std::string lowered = lower_case(name);
        return std::ranges::any_of(endings_,
                                   [&](const std::string& ending) { return lowered.ends_with(ending); });
    }

    void list(const File& folder) {
        std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.input.c_str()), closedir);
        if (!stream && folder.output.empty()) throw_system_error(folder.input);
        if (!stream) return files_.push_back(folder);
        std::vector<std::pair<std::string, unsigned char>> entries;
        while (const dirent* entry = readdir(stream.get())) {
            if (entry->d_name[0] != '.') entries.emplace_back(entry->d_name, entry->d_type);
        }
        stream.reset();
        std::ranges::sort(entries);
        for (const auto& [name, type] : entries)
            take({joined(folder.input, name), joined(folder.output, name)}, name, type);
    }

    void take(File entry, const std::string& name, unsigned char type) {
        std::error_code ignored;
        const fs::file_type kind =
            type == DT_REG ? fs::file_type::regular : fs::status(entry.input, ignored).type();
        if (kind != fs::file_type::directory) {
            // A FIFO would keep the batch waiting. A broken link is a missing input.
            if (!fs::is_other(fs::file_status(kind)) && is_wanted(entry.input, name))
                files_.push_back(std::move(entry));
        } else if (fs::is_symlink(entry.input, ignored)) {
            linked_.push_back(std::move(entry));
        } else if (is_new(entry.input)) {
            list(entry);
        }
    }

    std::vector<File>& files_;
    std::vector<std::string> endings_;
    std::set<std::pair<dev_t, ino_t>> seen_;
    std::deque<File> linked_;
};

/// The root that earlier runs gave these files, whose `output` is their absolute path, or else one that
/// they gave other files, or else `common`. A list that grows or shrinks would otherwise move every output.
std::string recorded_root(const std::vector<File>& files, const std::string& common,
                          const std::vector<std::string>& manifests) {
    std::set<std::string_view> named;
    for (const File& file : files) named.insert(file.output);
    std::set<std::string, std::greater<>> of_named, of_all;  // the deepest first
    for (const std::string& manifest : manifests) {
        read_manifest(manifest, [&](OutputKey, Record&& record, const std::string&) {
            const std::string folder = folder_of(record.absolute_input),
                              below = folder_of(record.file.output);
            if (!folder.ends_with(below)) return;
            const std::string root = folder.substr(0, folder.size() - below.size());
            (named.contains(record.absolute_input) ? of_named : of_all).insert(root);
        });
    }
    for (const std::string& root : of_named.empty() ? of_all : of_named) {
        if (common.starts_with(root)) return root;
    }
    if (of_named.empty()) return common;
    throw UsageError(message(
        "the results so far keep their path below {}, and some inputs now lie outside it. Give `root` {} and "
        "a new `output`, or name the new inputs in a batch of their own",
        *of_named.begin(), common));
}

/// Gives each file its path below `root`, or below the deepest folder that holds them all.
void place_named_files(std::vector<File>& files, const std::optional<std::string>& root,
                       const std::vector<std::string>& manifests) {
    if (files.empty()) return;
    for (File& file : files) file.output = absolute_path(file.input);
    std::string prefix = root ? joined(absolute_path(*root), "") : files.front().output;
    for (const File& file : files) {
        if (root && !file.output.starts_with(prefix)) {
            throw UsageError(message("{} lies outside `root` {}", file.input, *root));
        }
        prefix.erase(std::ranges::mismatch(prefix, file.output).in1, prefix.end());
    }
    prefix =
        root || manifests.empty() ? folder_of(prefix) : recorded_root(files, folder_of(prefix), manifests);
    for (File& file : files) file.output.erase(0, prefix.size());
}

void drop_extension(std::string& path) {
    const std::size_t dot = path.rfind('.');
    if (dot != std::string::npos && dot > path.rfind('/') + 1) path.erase(dot);
}

/// The same file may be named twice.
void refuse_shared_outputs(std::vector<File>& files, const std::string& output_folder) {
    std::ranges::stable_sort(files, {}, &File::output);
    const auto repeated = std::unique(files.begin(), files.end(), [&](const File& a, const File& b) {
        if (a.output != b.output) return false;
        if (absolute_path(a.input) == absolute_path(b.input)) return true;
        throw UsageError(message(
            "{} and {} would both become {}. Rename one, choose with `ext`, or name a folder above both",
            a.input, b.input, joined(output_folder, a.output)));
    });
    files.erase(repeated, files.end());
}

/// It depends on the file's own place alone, so files that come or go move no others.
std::uint64_t shard_of(const File& file, std::uint64_t shards) {
    return (stable_hash(file.output) >> 24) % shards;  // FNV's lowest bits mix poorly
}

}  // namespace

std::string joined(const std::string& folder, std::string_view name) {
    std::string path = folder;
    if (!path.empty() && !path.ends_with('/')) path += '/';
    path += name;
    return path;
}

std::string folder_of(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

std::string absolute_path(const std::string& path) {
    static const std::string working_folder = fs::current_path();
    const std::string whole = path.starts_with('/') ? path : joined(working_folder, path);
    const bool plain = whole.find("/.") == std::string::npos && whole.find("//") == std::string::npos;
    return plain ? whole : fs::path(whole).lexically_normal().native();
}

std::vector<File> find_files(const Inputs& inputs, const std::string& output_folder,
                             std::string_view output_extension, bool resume) {
    if (std::ranges::count(inputs.paths, "-") > 0) {
        throw UsageError(spelled("a batch reads files. For their names on standard input, give `list` -"));
    }
    std::vector<std::string> paths = inputs.paths;
    if (inputs.list) read_list(*inputs.list, paths);
    std::vector<File> files;
    std::vector<File> named;
    for (std::string& path : paths) {
        std::error_code ignored;
        if (path.ends_with('/') || fs::is_directory(path, ignored)) {
            FolderSearch(inputs, output_folder, files).search(path);
        } else {
            named.push_back({std::move(path)});
        }
    }
    place_named_files(named, inputs.root, resume ? manifests_in(output_folder) : std::vector<std::string>());
    std::ranges::move(named, std::back_inserter(files));
    if (files.empty()) {
        throw Error(paths.empty()
                        ? "the list names no inputs"
                        : spelled("no audio, raw or SigMF files were found. For other kinds, give `ext`, "
                                  "as in `ext` npy,csv"));
    }
    for (File& file : files) {
        drop_extension(file.output);
        file.output.append(".").append(output_extension);
    }
    refuse_shared_outputs(files, output_folder);
    if (const auto& shard = inputs.shard) {
        std::erase_if(files, [&](const File& file) { return shard_of(file, shard->count) != shard->index; });
    }
    return files;
}

}  // namespace fftpipe::batch
