#include "io/text/lines.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "io/limits.hpp"

namespace fftpipe::text {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };

std::size_t find_line_end(std::string_view bytes, std::size_t from) {
    return std::find_if(bytes.begin() + from, bytes.end(), is_line_end) - bytes.begin();
}

}  // namespace

bool looks_like_text(std::string_view bytes) {
    return std::ranges::none_of(bytes, [](unsigned char letter) {
        return letter < '\t' || (letter > '\r' && letter < ' ') || letter == 0x7F;
    });
}

Lines::Lines(ByteInput& input) : input_(input) {
    if (input_.peek(byte_order_mark.size()) == byte_order_mark) input_.skip(byte_order_mark.size());
}

std::optional<std::string_view> Lines::next() {
    start_ = next_;
    if (start_ == bytes_.size() && !fetch_more()) return std::nullopt;
    if (std::exchange(after_carriage_return_, false) && bytes_[start_] == '\n') {
        next_ = ++start_;
        if (start_ == bytes_.size() && !fetch_more()) return std::nullopt;
    }
    ++number_;
    std::size_t length = find_line_end(bytes_.substr(start_), 0);
    while (start_ + length == bytes_.size() && length <= limits::line_bytes && fetch_more()) {
        length = find_line_end(bytes_, length);
    }
    if (length > limits::line_bytes) {
        fail(number_,
             fmt::format("it is longer than the limit of {} MiB. Put each sample on a line of its own",
                         limits::line_bytes >> 20));
    }
    next_ = std::min(start_ + length + 1, bytes_.size());
    after_carriage_return_ = bytes_[next_ - 1] == '\r';
    return bytes_.substr(start_, length);
}

void Lines::repeat() {
    next_ = start_;
    after_carriage_return_ = false;
    --number_;
}

std::string_view Lines::look_ahead(std::size_t count) {
    // A line may end in two characters.
    while (static_cast<std::size_t>(std::ranges::count_if(bytes_.substr(start_), is_line_end)) < 2 * count &&
           bytes_.size() - start_ < limits::line_bytes) {
        if (!fetch_more()) return bytes_;
    }
    const std::string_view text = bytes_.substr(start_);
    return text.substr(0, text.find_last_of("\r\n"));
}

bool Lines::await(Patience& patience) {
    if (input_.size()) return true;
    while (true) {
        const auto start = std::find_if_not(bytes_.begin() + next_, bytes_.end(), is_line_end);
        if (std::any_of(start, bytes_.end(), is_line_end) || bytes_.size() > limits::line_bytes) return true;
        if (!input_.await(bytes_.size() + 1, patience)) return false;
        if (!fetch_more()) return true;
    }
}

bool Lines::fetch_more() {
    const std::size_t kept = bytes_.size() - start_;
    next_ -= start_;
    input_.skip(std::exchange(start_, 0));
    bytes_ = input_.peek_at_least(kept + 1);
    return bytes_.size() > kept;
}

void Lines::fail(std::uint64_t line, std::string_view cause) const {
    input_.fail(fmt::format("line {}: {}", line, cause));
}

}  // namespace fftpipe::text
