#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/byte_input.hpp"

namespace fftpipe::text {

/// Whether `bytes` are free of control characters. Any 8-bit encoding passes.
bool looks_like_text(std::string_view bytes);

/// Lines that end in LF, CRLF or CR.
class Lines {
public:
    explicit Lines(ByteInput& input);

    /// The view lasts until the next call.
    std::optional<std::string_view> next();
    /// Makes `next` give the same line again.
    void repeat();
    /// The text from the current line on: `count` lines or more, where there are that many.
    std::string_view look_ahead(std::size_t count);
    /// Whether the next line that is not blank has arrived, after waiting as long as `patience` lasts.
    bool await(Patience& patience);

    /// Of the current line, from 1.
    std::uint64_t number() const { return number_; }
    /// Throws an `Error` of the form "NAME: line N: cause".
    [[noreturn]] void fail(std::uint64_t line, std::string_view cause) const;

private:
    /// Drops what precedes the current line, and waits for more. False at the end.
    bool fetch_more();

    ByteInput& input_;
    std::uint64_t number_ = 0;
    /// What the input has buffered, and where in it the current line and the next one start.
    std::string_view bytes_;
    std::size_t start_ = 0;
    std::size_t next_ = 0;
    bool after_carriage_return_ = false;
};

}  // namespace fftpipe::text
