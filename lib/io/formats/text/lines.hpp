#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "core/setting.hpp"
#include "fftpipe/reporter.hpp"
#include "io/bytes/byte_input.hpp"

namespace fftpipe::text {

struct Line {
    std::uint64_t number;
    std::string text;
};

/// The lines that hold more than separators. They end in LF, CRLF or CR.
class Lines {
public:
    Lines(ByteInput input, Reporter& reporter);

    /// The view lasts until the next call.
    std::optional<std::string_view> next();
    /// Whether `ahead` has a line at `index`, after reading as far as that takes.
    bool reach(std::size_t index);
    /// Whether `next` would return at once, after waiting as long as `patience` lasts.
    bool await(Patience& patience);

    const ByteInput& input() const { return input_; }
    /// Of the line that `next` gave, from 1.
    std::uint64_t number() const { return current_.number; }
    /// These take what `message` takes, and put the input's name first. `fail` names the current line.
    template <typename... Values>
    [[noreturn]] void fail_at(std::uint64_t line, fmt::format_string<const Values&...> text,
                              const Values&... values) const {
        input_.fail(fmt::format("line {}: {}", line, message(text, values...)));
    }
    template <typename... Values>
    [[noreturn]] void fail(fmt::format_string<const Values&...> text, const Values&... values) const {
        fail_at(number(), text, values...);
    }
    template <typename... Values>
    void note(fmt::format_string<const Values&...> text, const Values&... values) const {
        reporter_.note(input_.name() + ": " + message(text, values...));
    }

    /// What `next` gives before it reads on.
    std::deque<Line> ahead;

private:
    std::optional<std::string_view> fetch_line();
    bool fetch_bytes();

    ByteInput input_;
    Reporter& reporter_;
    Line current_{};
    std::uint64_t lines_fetched_ = 0;
    /// How much the input has buffered, and the part of it that is still to be split.
    std::size_t buffered_ = 0;
    std::string_view rest_;
    char last_line_end_ = 0;
    bool was_cut_ = false;
};

}  // namespace fftpipe::text
