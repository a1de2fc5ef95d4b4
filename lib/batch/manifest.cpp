#include "batch/manifest.hpp"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>
#include <tuple>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe::batch {
namespace {

std::string manifest_name(const std::optional<Shard>& shard) {
    return shard ? fmt::format("manifest-{}-of-{}.jsonl", shard->index, shard->count) : "manifest.jsonl";
}

Descriptor open_locked(const std::string& path) {
    // A batch that was just killed holds its lock until the system has torn it down.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (true) {
        Descriptor file(open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666));
        if (file.get() < 0) throw_system_error(path);
        // Some cluster file systems have no locks, and go without.
        while (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw Error(
                    path +
                    spelled(
                        ": another batch is writing it. Wait for that one, or give each its own `shard`"));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        // The last holder may have just replaced the file.
        struct stat status {};
        if (fstat(file.get(), &status) != 0 || status.st_nlink > 0) return file;
    }
}

}  // namespace

std::vector<std::string> manifests_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        const std::string name = entry.path().filename();
        const bool of_a_shard = name.starts_with("manifest-") && name.find("-of-") != std::string::npos &&
                                name.ends_with(".jsonl");
        if (name == "manifest.jsonl" || of_a_shard) paths.push_back(entry.path());
    }
    return paths;
}

std::uint64_t read_manifest(const std::string& path, const std::function<void(Account&&)>& visit) {
    std::ifstream stream(path);
    if (!stream) throw_system_error(path);
    std::uint64_t bytes = 0;
    Account account;
    const auto pass_on = [&] {
        if (!account.records.empty()) visit(std::exchange(account, {}));
    };
    std::string text;
    for (std::uint64_t number = 1; std::getline(stream, text); ++number) {
        // A last line of ours without its line feed is being written, or was cut off.
        if (stream.eof() && (may_begin_line(text) || text.front() == '\0')) break;
        if (!stream.eof()) bytes += text.size() + 1;
        if (text.empty()) continue;
        std::optional<ParsedLine> line = parse_line(text, path);
        if (!line) {
            throw Error(message("{}: line {} is not one of fftpipe's. Remove it, or choose another `output`",
                                path, number));
        }
        if (line->index == 0 || line->key != account.key) pass_on();
        account.key = line->key;
        account.records.push_back(std::move(line->record));
        account.is_whole = account.records.size() == line->count;
        account.text.append(text).push_back('\n');
        if (!line->options.empty()) account.options = std::move(line->options);
    }
    pass_on();
    return bytes;
}

Manifest::Manifest(const Options& options, const std::string& recipe)
    : folder_(options.folder),
      path_(std::filesystem::path(folder_) / manifest_name(options.inputs.shard)),
      recipe_(recipe),
      options_{{recipe, options.words}} {
    create_folders(folder_);
    file_ = open_locked(path_);
}

void Manifest::read_folder(const std::function<void(Account&&)>& visit) {
    for (const std::string& path : manifests_in(folder_)) {
        const bool is_own = path == path_;
        const std::uint64_t bytes = read_manifest(path, [&](Account&& account) {
            const Record& first = account.records.front();
            if (!account.options.empty()) {
                options_.emplace(first.recipe, account.options);
                has_own_options_ = has_own_options_ || (is_own && first.recipe == recipe_);
            }
            if (is_own && !lines_[account.key].is_restated) keep(account.key, first, account.text);
            visit(std::move(account));
        });
        if (is_own) size_ = bytes;
    }
    if (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw_system_error(path_);
}

std::vector<std::string> Manifest::options_of(const std::string& recipe) const {
    const auto found = options_.find(recipe);
    return found == options_.end() ? std::vector<std::string>() : found->second;
}

Manifest::Lines& Manifest::keep(OutputKey key, const Record& first, const std::string& text) {
    const std::uint64_t offset = texts_.size();
    texts_.append(std::as_bytes(std::span(text)));
    return lines_[key] = {first.file.output + '\0' + first.member, first.recipe, offset, text.size()};
}

void Manifest::add(const std::vector<Record>& records) {
    std::string text = lines_of(records);
    const std::lock_guard lock(mutex_);
    keep(key_of(records.front()), records.front(), text);
    if (!std::exchange(has_own_options_, true)) add_options(text, options_of(recipe_));
    for (std::string_view rest = text; !rest.empty();) {
        const ssize_t count = write(file_.get(), rest.data(), rest.size());
        if (count >= 0) {
            rest.remove_prefix(count);
        } else if (const int cause = errno; cause != EINTR) {
            std::ignore = ftruncate(file_.get(), static_cast<off_t>(size_));
            errno = cause;
            throw_system_error(path_ + ": cannot write");
        }
    }
    size_ += text.size();
}

void Manifest::restate(const std::vector<Record>& records) {
    const std::lock_guard lock(mutex_);
    keep(key_of(records.front()), records.front(), lines_of(records)).is_restated = true;
}

void Manifest::forget(OutputKey key) {
    const std::lock_guard lock(mutex_);
    lines_.erase(key);
}

void Manifest::close() {
    constexpr std::size_t block_bytes = 256 << 10;
    std::vector<const Lines*> sorted;
    sorted.reserve(lines_.size());
    for (const auto& entry : lines_) sorted.push_back(&entry.second);
    std::ranges::sort(sorted, {}, &Lines::place);
    OutputFile file(path_);
    std::string block;
    std::string text;
    for (const Lines* lines : sorted) {
        text.resize(lines->bytes);
        texts_.read_at(lines->offset, std::as_writable_bytes(std::span(text)));
        if (const auto options = options_.extract(lines->recipe)) add_options(text, options.mapped());
        block += text;
        if (block.size() < block_bytes) continue;
        file.write(block);
        block.clear();
    }
    file.write(block);
    file.commit();
}

}  // namespace fftpipe::batch
