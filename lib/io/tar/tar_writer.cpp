#include "io/tar/tar_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace fftpipe {
namespace {

constexpr std::size_t most_gathered_bytes = 32 << 10;

}  // namespace

TarWriter::TarWriter(OutputFile file)
    : file_(std::move(file)), archive_(archive_write_new(), archive_write_free) {
    if (!archive_) throw std::bad_alloc();
    const auto write = [](archive*, void* self, const void* bytes, std::size_t count) -> la_ssize_t {
        const bool written =
            static_cast<TarWriter*>(self)->write({static_cast<const std::byte*>(bytes), count});
        return written ? static_cast<la_ssize_t>(count) : -1;
    };
    archive_write_set_format_gnutar(archive_.get());
    archive_write_set_bytes_per_block(archive_.get(), 0);  // no copy into blocks
    require(archive_write_open(archive_.get(), this, nullptr, write, nullptr) == ARCHIVE_OK);
}

void TarWriter::add(const TarHeader& header, Spool& content) {
    using Kind = TarHeader::Kind;
    if (header.kind == Kind::other) return;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> owner(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry* const entry = owner.get();
    if (entry == nullptr) throw std::bad_alloc();
    archive_entry_copy_pathname(entry, header.name.c_str());
    archive_entry_set_filetype(entry, header.kind == Kind::folder          ? AE_IFDIR
                                      : header.kind == Kind::symbolic_link ? AE_IFLNK
                                                                           : AE_IFREG);
    if (header.kind == Kind::symbolic_link) archive_entry_copy_symlink(entry, header.link_target.c_str());
    if (header.kind == Kind::hard_link) archive_entry_copy_hardlink(entry, header.link_target.c_str());
    archive_entry_set_perm(entry, header.permissions);
    archive_entry_set_mtime(entry, header.modified, 0);
    archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    require(archive_write_header(archive_.get(), entry) >= ARCHIVE_WARN);
    content.replay([&](std::span<const std::byte> bytes) {
        require(bytes.empty() || archive_write_data(archive_.get(), bytes.data(), bytes.size()) >= 0);
    });
    require(archive_write_finish_entry(archive_.get()) == ARCHIVE_OK);
}

void TarWriter::commit() {
    require(archive_write_close(archive_.get()) == ARCHIVE_OK);
    flush();
    file_.commit();
}

bool TarWriter::write(std::span<const std::byte> bytes) noexcept try {
    if (fault_) return false;
    size_ += bytes.size();
    if (gathered_.size() + bytes.size() > most_gathered_bytes) flush();
    if (bytes.size() > most_gathered_bytes) {
        file_.write(bytes);
    } else {
        gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
    }
    return true;
} catch (const std::exception&) {
    fault_ = std::current_exception();
    return false;
}

void TarWriter::flush() {
    file_.write(gathered_);
    gathered_.clear();
}

void TarWriter::require(bool succeeded) const {
    if (fault_) std::rethrow_exception(fault_);
    if (succeeded) return;
    const char* cause = archive_error_string(archive_.get());
    throw Error(file_.name() + ": cannot write: " + (cause != nullptr ? cause : "libarchive gives no cause"));
}

}  // namespace fftpipe
