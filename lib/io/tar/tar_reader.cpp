#include "io/tar/tar_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <spdlog/fmt/fmt.h>
#include <sys/mman.h>

#include <array>

#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

/// A plain file is read for its headers, and the members between them are passed over.
constexpr std::size_t header_block_bytes = 4 << 10;
constexpr std::size_t stream_block_bytes = 128 << 10;
constexpr std::uint64_t most_member_bytes_in_memory = 16 << 20;

std::string text_of(const char* text) {
    return text != nullptr ? text : "";
}

TarHeader header_of(archive_entry* entry) {
    using Kind = TarHeader::Kind;
    const std::string hard_link = text_of(archive_entry_hardlink(entry));
    const auto type = archive_entry_filetype(entry);
    return {.name = text_of(archive_entry_pathname(entry)),
            .kind = !hard_link.empty() ? Kind::hard_link
                    : type == AE_IFREG ? Kind::file
                    : type == AE_IFDIR ? Kind::folder
                    : type == AE_IFLNK ? Kind::symbolic_link
                                       : Kind::other,
            .link_target = hard_link.empty() ? text_of(archive_entry_symlink(entry)) : hard_link,
            .permissions = archive_entry_perm(entry),
            .modified = archive_entry_mtime(entry)};
}

}  // namespace

TarReader::TarReader(ByteInput input)
    : input_(std::move(input)), archive_(archive_read_new(), archive_read_free) {
    if (!archive_) throw std::bad_alloc();
    if (input_.at_end()) input_.fail("it is empty");
    if (is_gzip(input_)) gunzip_.emplace(input_);
    input_block_.resize(can_seek() ? header_block_bytes : stream_block_bytes);
    const auto read = [](archive*, void* self, const void** bytes) -> la_ssize_t {
        TarReader& reader = *static_cast<TarReader*>(self);
        const std::span<const std::byte> block = reader.read_input();
        *bytes = block.data();
        return reader.input_fault_ ? ARCHIVE_FATAL : static_cast<la_ssize_t>(block.size());
    };
    const auto skip = [](archive*, void* self, la_int64_t bytes) -> la_int64_t {
        TarReader& reader = *static_cast<TarReader*>(self);
        return reader.can_seek() ? static_cast<la_int64_t>(reader.input_.skip(bytes)) : 0;
    };
    archive_read_support_format_tar(archive_.get());
    // What follows the first of several joined archives would be left out without a word.
    archive_read_set_format_option(archive_.get(), "tar", "read_concatenated_archives", "1");
    if (archive_read_open2(archive_.get(), this, nullptr, read, skip, nullptr) == ARCHIVE_OK) return;
    if (input_fault_) std::rethrow_exception(input_fault_);
    input_.fail("it is not a tar archive, plain or gzipped");
}

std::optional<TarHeader> TarReader::next() {
    pass_member();
    const std::uint64_t start = tar_position();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    // Only the blocks of zeros at the end tell a whole archive from one that was cut between two members.
    if (status == ARCHIVE_EOF && !input_fault_ && tar_position() > start) return std::nullopt;
    // The warning is for a name that is not ASCII, which then comes as it is stored.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    TarHeader header = header_of(entry);
    member_name_ = header.name;
    member_bytes_ = archive_entry_size(entry);
    is_in_member_ = true;
    is_sparse_ = archive_entry_sparse_count(entry) > 0;
    return header;
}

FilePart TarReader::take_part() {
    if (can_seek() && !is_sparse_) {
        FilePart part = input_.part();
        part = {part.file, part.offset + tar_position(), member_bytes_};
        pass_member();
        return part;
    }
    const auto file = std::make_shared<Descriptor>(member_bytes_ > most_member_bytes_in_memory
                                                       ? temporary_file()
                                                       : Descriptor(memfd_create("member", MFD_CLOEXEC)));
    if (file->get() < 0) throw_system_error(input_.name());
    read_member([&](auto bytes) { write_temporary(*file, bytes); });
    return {file, 0, member_bytes_};
}

std::shared_ptr<Spool> TarReader::take_copy() {
    auto copy = std::make_shared<Spool>();
    read_member([&](auto bytes) { copy->append(bytes); });
    return copy;
}

std::uint64_t TarReader::position() const {
    return gunzip_ ? input_.position() : tar_position();
}

std::span<const std::byte> TarReader::read_input() try {
    const std::size_t bytes = gunzip_ ? gunzip_->read(input_block_) : input_.read(input_block_);
    input_ended_ = bytes == 0;
    return std::span(input_block_).first(bytes);
} catch (const std::exception&) {
    input_fault_ = std::current_exception();
    return {};
}

std::uint64_t TarReader::tar_position() const {
    return archive_filter_bytes(archive_.get(), 0);
}

void TarReader::pass_member() {
    if (std::exchange(is_in_member_, false) && archive_read_data_skip(archive_.get()) != ARCHIVE_OK) fail();
}

void TarReader::read_member(const std::function<void(std::span<const std::byte>)>& take) {
    std::array<std::byte, 64 << 10> block;
    while (const la_ssize_t bytes = archive_read_data(archive_.get(), block.data(), block.size())) {
        if (bytes < 0) fail();
        take(std::span(block).first(bytes));
    }
}

void TarReader::fail() const {
    if (input_fault_) std::rethrow_exception(input_fault_);
    const std::string place = member_name_.empty() ? "at its start" : "in or after " + member_name_;
    if (input_ended_) input_.fail(fmt::format("the archive is cut short, {}. Get a whole copy", place));
    input_.fail(fmt::format("the archive is damaged {} ({}). Get a sound copy", place,
                            text_of(archive_error_string(archive_.get()))));
}

}  // namespace fftpipe
