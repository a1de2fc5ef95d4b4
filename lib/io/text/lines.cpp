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
    input_.skip(std::exchange(current_bytes_, 0));
    if (std::exchange(after_carriage_return_, false) && input_.peek(1) == "\n") input_.skip(1);
    std::string_view bytes = input_.peek_at_least(1);
    if (bytes.empty()) return std::nullopt;
    ++number_;
    std::size_t end = find_line_end(bytes, 0);
    while (end == bytes.size() && end <= limits::line_bytes) {
        bytes = input_.peek_at_least(end + 1);
        if (end == bytes.size()) break;
        end = find_line_end(bytes, end);
    }
    if (end > limits::line_bytes) {
        fail(number_,
             fmt::format("it is longer than the limit of {} MiB. Put each sample on a line of its own",
                         limits::line_bytes >> 20));
    }
    current_bytes_ = std::min(end + 1, bytes.size());
    after_carriage_return_ = end < bytes.size() && bytes[end] == '\r';
    return bytes.substr(0, end);
}

void Lines::repeat() {
    current_bytes_ = 0;
    after_carriage_return_ = false;
    --number_;
}

std::string_view Lines::look_ahead(std::size_t count) {
    std::string_view bytes = input_.peek_at_least(1);
    while (static_cast<std::size_t>(std::ranges::count_if(bytes, is_line_end)) < 2 * count &&
           bytes.size() < limits::line_bytes) {
        const std::size_t size = bytes.size();
        bytes = input_.peek_at_least(size + 1);
        if (bytes.size() == size) return bytes;
    }
    return bytes.substr(0, bytes.find_last_of("\r\n"));
}

bool Lines::await(Patience& patience) {
    if (input_.size()) return true;
    while (true) {
        const std::string_view bytes = input_.peek_at_least(0);
        const auto start = std::find_if_not(bytes.begin() + current_bytes_, bytes.end(), is_line_end);
        if (find_line_end(bytes, start - bytes.begin()) < bytes.size() || bytes.size() > limits::line_bytes)
            return true;
        if (!input_.await(bytes.size() + 1, patience)) return false;
        if (input_.peek_at_least(0).size() == bytes.size()) return true;  // the end
    }
}

void Lines::fail(std::uint64_t line, std::string_view cause) const {
    input_.fail(fmt::format("line {}: {}", line, cause));
}

}  // namespace fftpipe::text
