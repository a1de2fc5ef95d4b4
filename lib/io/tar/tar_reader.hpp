#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "io/bytes/spool.hpp"
#include "io/tar/gunzip.hpp"
#include "io/tar/tar_header.hpp"

struct archive;

namespace fftpipe {

/// Goes through the members of a tar, plain or gzipped. Damage and a missing end throw `Error`.
class TarReader {
public:
    explicit TarReader(ByteInput input);
    TarReader(const TarReader&) = delete;
    TarReader& operator=(const TarReader&) = delete;

    /// Nothing at the end.
    std::optional<TarHeader> next();
    /// Of the member that `next` gave.
    std::uint64_t member_size() const { return member_bytes_; }
    /// The bytes of that member, which outlast this. In a plain file they stay where they are. Others are
    /// kept in memory, or in a nameless temporary file if they are many.
    FilePart take_part();
    /// The same, always as a copy.
    std::shared_ptr<Spool> take_copy();
    /// How much of the input the members so far take up.
    std::uint64_t position() const;

private:
    std::span<const std::byte> read_input();
    std::uint64_t tar_position() const;
    bool can_seek() const { return !gunzip_ && input_.size(); }
    void pass_member();
    void read_member(const std::function<void(std::span<const std::byte>)>& take);
    [[noreturn]] void fail() const;

    ByteInput input_;
    std::optional<Gunzip> gunzip_;
    std::vector<std::byte> input_block_;
    bool input_ended_ = false;
    /// An exception cannot pass through libarchive.
    std::exception_ptr input_fault_;
    const std::unique_ptr<archive, int (*)(archive*)> archive_;
    std::string member_name_;
    std::uint64_t member_bytes_ = 0;
    bool is_in_member_ = false;
    bool is_sparse_ = false;
};

}  // namespace fftpipe
