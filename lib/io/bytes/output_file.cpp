#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <optional>

#include "core/interrupt.hpp"
#include "core/setting.hpp"
#include "io/bytes/draft_file.hpp"
#include "io/bytes/mapped_appender.hpp"
#include "io/bytes/spool.hpp"

namespace fftpipe {
namespace {

constexpr int most_link_hops = 40;

/// Where a chain of links ends, whether or not a file is there yet.
std::filesystem::path follow_links(std::filesystem::path path) {
    for (int hop = 0; hop < most_link_hops; ++hop) {
        std::error_code not_a_link;
        const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / target;
    }
    return path;
}

std::optional<struct stat> status_of(const std::string& path, int standard_descriptor) {
    struct stat status {};
    const bool standard = path.empty() || path == "-";
    if ((standard ? fstat(standard_descriptor, &status) : stat(path.c_str(), &status)) != 0)
        return std::nullopt;
    return status;
}

}  // namespace

bool is_standard_output(const std::string& path) {
    return path.empty() || path == "-" || path == "/dev/stdout";
}

void refuse_overwriting_input(const std::vector<std::string>& inputs, const std::string& output) {
    const auto written = status_of(output, STDOUT_FILENO);
    if (!written || !S_ISREG(written->st_mode)) return;
    for (const std::string& input : inputs) {
        const auto read = input.empty() ? std::nullopt : status_of(input, STDIN_FILENO);
        if (!read || read->st_dev != written->st_dev || read->st_ino != written->st_ino) continue;
        throw UsageError((is_standard_output(output) ? input : output) +
                         ": the output is the input, or a part of it. Choose another name for it");
    }
}

std::string foreign_file_fault(const std::string& path) {
    return path + spelled(
                      " exists, and no manifest says that a batch made it. Choose another `output`, or give "
                      "`overwrite`");
}

void create_folders(const std::string& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) return;
    std::filesystem::create_directories(path, error);
    if (error) throw Error(path + ": cannot create the folder: " + error.message());
}

struct OutputFile::State {
    std::string name;
    std::string path;
    bool may_replace = true;
    int descriptor = STDOUT_FILENO;
    Descriptor direct;
    std::optional<DraftFile> draft;
    std::optional<MappedAppender> appender;  ///< to the draft
    std::shared_ptr<Spool> held_back;
    /// Where this output starts in a file that can be written at any offset.
    std::optional<std::uint64_t> origin;

    void open_path() {
        const auto status = status_of(name, STDOUT_FILENO);
        if (!status && errno != ENOENT) throw_system_error(name);
        // A descriptor that the shell passed is written where it stands, even if a file is behind it.
        if (status && (!S_ISREG(status->st_mode) || name.starts_with("/dev/fd/"))) {
            direct = Descriptor(
                open(name.c_str(), O_WRONLY | O_CLOEXEC | (S_ISREG(status->st_mode) ? O_APPEND : 0)));
            if (direct.get() < 0) throw_system_error(name);
            descriptor = direct.get();
            return;
        }
        if (status && access(name.c_str(), W_OK) != 0) throw_system_error(name);
        draft.emplace(follow_links(name), status ? std::optional(status->st_mode) : std::nullopt, name);
        descriptor = draft->descriptor();
        appender.emplace(descriptor);
        origin = 0;
    }

    void inspect_direct_output() {
        const off_t position = lseek(descriptor, 0, SEEK_CUR);
        if (position >= 0 && (fcntl(descriptor, F_GETFL) & O_APPEND) == 0) origin = position;
        if (position < 0) enlarge_pipe(descriptor);
    }

    void put(std::span<const std::byte> bytes, std::optional<std::uint64_t> offset) const {
        while (!bytes.empty()) {
            const ssize_t count = offset ? pwrite(descriptor, bytes.data(), bytes.size(), *offset)
                                         : ::write(descriptor, bytes.data(), bytes.size());
            if (count >= 0) {
                bytes = bytes.subspan(count);
                if (offset) *offset += count;
            } else if (errno == EPIPE) {
                throw OutputClosed(name + ": the reader has closed the pipe");
            } else if (errno == EAGAIN) {
                pollfd request{descriptor, POLLOUT, 0};
                poll(&request, 1, -1);
            } else if (errno != EINTR) {
                throw_system_error(name + ": cannot write");
            }
            poll_interrupt();
        }
    }
};

OutputFile::OutputFile(const std::string& path, bool may_replace) : state_(std::make_unique<State>()) {
    state_->may_replace = may_replace;
    state_->path = is_standard_output(path) ? "/dev/stdout" : path;
    state_->name = is_standard_output(path) ? "standard output" : path;
    if (!is_standard_output(path)) state_->open_path();
    if (!state_->draft) state_->inspect_direct_output();
}

OutputFile::OutputFile(std::shared_ptr<Spool> spool, std::string name) : state_(std::make_unique<State>()) {
    state_->name = std::move(name);
    state_->descriptor = -1;
    state_->held_back = std::move(spool);
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

const std::string& OutputFile::name() const {
    return state_->name;
}

const std::string& OutputFile::path() const {
    return state_->path;
}

bool OutputFile::is_named_file() const {
    return state_->draft.has_value();
}

int OutputFile::descriptor() const {
    return state_->descriptor;
}

std::pair<int, int> OutputFile::terminal_size() const {
    winsize window{};
    if (ioctl(state_->descriptor, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0)
        return {80, 24};
    return {window.ws_col, window.ws_row};
}

bool OutputFile::is_seekable() const {
    return state_->origin || state_->held_back;
}

void OutputFile::make_seekable() {
    if (!is_seekable()) state_->held_back = std::make_shared<Spool>();
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (state_->held_back) return state_->held_back->append(bytes);
    if (!state_->appender) return state_->put(bytes, std::nullopt);
    state_->appender->append(bytes, [&](auto block, std::uint64_t offset) { state_->put(block, offset); });
}

void OutputFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (state_->held_back) return state_->held_back->write_at(offset, bytes);
    state_->put(bytes, state_->origin.value() + offset);
}

void OutputFile::reserve(std::uint64_t bytes) {
    // If this fails for lack of space, so will a write.
    if (state_->draft) fallocate(state_->descriptor, 0, 0, static_cast<off_t>(bytes));
}

void OutputFile::commit() {
    if (state_->held_back && state_->descriptor >= 0)
        state_->held_back->replay([&](auto block) { state_->put(block, std::nullopt); });
    if (!state_->draft || !state_->appender) return;
    if (!state_->appender->trim()) throw_system_error(state_->name + ": cannot write");
    if (!state_->may_replace && state_->draft->would_change_a_file())
        throw Error(foreign_file_fault(state_->name));
    state_->draft->publish();
}

}  // namespace fftpipe
