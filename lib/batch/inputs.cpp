#include "batch/inputs.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>

#include "batch/manifest.hpp"
#include "batch/search.hpp"
#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/extension.hpp"

namespace fftpipe::batch {
namespace {

/// The root that earlier runs gave these files, whose `output` is their absolute path, or else one that
/// they gave other files, or else `common`. A list that grows or shrinks would otherwise move every output.
std::string recorded_root(const std::vector<File>& files, const std::string& common,
                          const std::vector<std::string>& manifests) {
    std::set<std::string_view> named;
    for (const File& file : files) named.insert(file.output);
    std::set<std::string, std::greater<>> of_named, of_all;  // the deepest first
    for (const std::string& manifest : manifests) {
        read_manifest(manifest, [&](Account&& account) {
            for (const Record& record : account.records) {
                const std::string folder = folder_of(record.absolute_input),
                                  below = folder_of(record.packed_key ? record.member : record.file.output);
                if (!folder.ends_with(below)) continue;
                const std::string root = folder.substr(0, folder.size() - below.size());
                (named.contains(record.absolute_input) ? of_named : of_all).insert(root);
            }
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

bool has_id(const File& file) {
    return file.segment && !file.segment->id.empty();
}

/// Its start and end in milliseconds.
std::string time_suffix(const Segment& segment) {
    const double start = segment.start.value_or(0);
    return fmt::format(
        "-{:08.0f}-{}", 1000 * start,
        segment.duration ? fmt::format("{:08.0f}", 1000 * (start + *segment.duration)) : "end");
}

/// Turns each `output`, so far the input's path below its root, into the result's.
void name_outputs(std::vector<File>& files, const Options& options) {
    std::unordered_map<std::string, std::size_t> segments_without_id;
    for (const File& file : files) {
        if (file.segment && !has_id(file)) ++segments_without_id[file.output];
    }
    for (File& file : files) {
        std::string name = has_id(file) ? file.segment->id : stem_of(file.output);
        if (file.is_tar()) {
            if (options.pack_bytes)
                throw UsageError(
                    message("{} becomes a tar as it is. `pack` is for other inputs", file.input));
            file.output = (extension_of(file.output) == "gz" ? stem_of(name) : name) + ".tar";
            continue;
        }
        if (file.segment && !has_id(file) && segments_without_id[file.output] > 1)
            name += time_suffix(*file.segment);
        // WebDataset ends a sample's key at the first dot of its name.
        if (options.pack_bytes) std::replace(name.begin() + folder_of(name).size(), name.end(), '.', '_');
        file.output = name + '.' + options.extension;
    }
}

/// The same file may be named twice.
void refuse_shared_outputs(std::vector<File>& files, const Options& options) {
    const auto name_of = [](const File& file) { return has_id(file) ? file.segment->id : file.input; };
    std::ranges::stable_sort(files, {}, &File::output);
    const auto repeated = std::unique(files.begin(), files.end(), [&](const File& a, const File& b) {
        if (a.output != b.output) return false;
        if (!a.segment && !b.segment && absolute_path(a.input) == absolute_path(b.input)) return true;
        throw UsageError(fmt::format(
            "{} and {} would both become {}. {}", name_of(a), name_of(b),
            options.pack_bytes ? a.output : joined(options.folder, a.output),
            a.segment || b.segment ? "Give each an ID of its own in the list"
                                   : spelled("Rename one, choose with `ext`, or name a folder above both")));
    });
    files.erase(repeated, files.end());
}

/// It depends on the input alone, so those that come or go move no others. A recording's segments stay
/// together, to be decoded once.
std::uint64_t shard_of(const File& file, std::uint64_t shards) {
    const std::uint64_t hash = stable_hash(file.segment ? file.segment->listed_path : file.output);
    return (hash >> 24) % shards;  // FNV's lowest bits mix poorly
}

std::vector<ListedInput> given_inputs(const Inputs& inputs) {
    if (std::ranges::count(inputs.paths, "-") > 0) {
        throw UsageError(spelled("a batch reads files. For their names on standard input, give `list` -"));
    }
    std::vector<ListedInput> given;
    for (const std::string& path : inputs.paths) given.push_back({path});
    if (inputs.list) std::ranges::move(read_list(*inputs.list), std::back_inserter(given));
    if (given.empty()) throw Error("the list names no inputs");
    return given;
}

}  // namespace

std::vector<File> find_files(const Options& options) {
    const Extensions extensions(options.inputs.extensions);
    std::vector<File> files;
    std::vector<File> named;
    for (auto& [path, segment] : given_inputs(options.inputs)) {
        std::error_code ignored;
        if (!segment && (path.ends_with('/') || std::filesystem::is_directory(path, ignored))) {
            for (FoundFile& found : search_folder(path, extensions, options.folder))
                files.push_back({std::move(found.path), std::move(found.below)});
        } else {
            File file{std::move(path), "", std::move(segment)};
            (has_id(file) ? files : named).push_back(std::move(file));
        }
    }
    place_named_files(named, options.inputs.root,
                      options.resume ? manifests_in(options.folder) : std::vector<std::string>());
    std::ranges::move(named, std::back_inserter(files));
    if (files.empty()) {
        throw Error(
            spelled("no audio, raw, SigMF or tar files were found. For other kinds, give `ext`, as in `ext` "
                    "npy,csv"));
    }
    name_outputs(files, options);
    refuse_shared_outputs(files, options);
    if (const auto& shard = options.inputs.shard) {
        std::erase_if(files, [&](const File& file) { return shard_of(file, shard->count) != shard->index; });
    }
    return files;
}

}  // namespace fftpipe::batch
