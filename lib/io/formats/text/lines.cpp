#include "io/formats/text/lines.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"

namespace fftpipe::text {
namespace {

constexpr auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
constexpr auto is_filler = [](unsigned char letter) {
    return letter <= ' ' || letter == ',' || letter == ';' || letter == '|' || letter == '"';
};

/// In short pieces, so that the search for LF does not run through all of a text that has only CR.
std::size_t find_line_end(std::string_view bytes, std::size_t from) {
    constexpr std::size_t piece_bytes = 256;
    for (; from < bytes.size(); from += piece_bytes) {
        std::string_view piece = bytes.substr(from, piece_bytes);
        piece = piece.substr(0, piece.find('\n'));
        const std::size_t length = std::min(piece.find('\r'), piece.size());
        if (length < piece_bytes) return from + length;
    }
    return bytes.size();
}

}  // namespace

Lines::Lines(ByteInput input, Reporter& reporter) : input_(std::move(input)), reporter_(reporter) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (input_.peek(byte_order_mark.size()) == byte_order_mark) input_.skip(byte_order_mark.size());
}

std::optional<std::string_view> Lines::next() {
    if (ahead.empty()) {
        const auto line = fetch_line();
        current_.number = lines_fetched_;
        return line;
    }
    current_ = std::move(ahead.front());
    ahead.pop_front();
    return current_.text;
}

bool Lines::reach(std::size_t index) {
    while (ahead.size() <= index) {
        const auto line = fetch_line();
        if (!line) return false;
        ahead.push_back({lines_fetched_, std::string(*line)});
    }
    return true;
}

bool Lines::await(Patience& patience) {
    while (ahead.empty() && rest_.size() <= limits::line_bytes &&
           std::none_of(std::ranges::find_if_not(rest_, is_filler), rest_.end(), is_line_end)) {
        if (!input_.await(buffered_ + 1, patience)) return false;
        if (!fetch_bytes()) break;
    }
    return true;
}

std::optional<std::string_view> Lines::fetch_line() {
    while (true) {
        std::size_t length = 0;
        do {
            length = find_line_end(rest_, length);
        } while (length == rest_.size() && length <= limits::line_bytes && fetch_bytes());
        if (length > limits::line_bytes)
            fail_at(lines_fetched_ + 1,
                    "it is over the limit of {} MiB. Put each sample on a line of its own",
                    limits::line_bytes >> 20);
        if (rest_.empty() || was_cut_) return std::nullopt;
        // It may end within a number.
        if (length == rest_.size() && input_.is_interrupted()) return std::nullopt;
        const std::string_view line = rest_.substr(0, length);
        const char end = length < rest_.size() ? rest_[length] : '\0';
        if (std::exchange(last_line_end_, end) != '\r' || end != '\n' || length > 0) ++lines_fetched_;
        rest_.remove_prefix(std::min(length + 1, rest_.size()));
        if (!std::ranges::all_of(line, is_filler)) return line;
    }
}

/// Waits for more. False at the end.
bool Lines::fetch_bytes() {
    if (was_cut_) return false;
    const std::size_t kept = rest_.size();
    input_.skip(buffered_ - kept);
    rest_ = input_.peek_at_least(kept + 1);
    buffered_ = rest_.size();
    was_cut_ = buffered_ == kept && input_.remaining() > kept;
    if (was_cut_)
        reporter_.warning(message("{}: it was cut while being read, and ends early, after line {}",
                                  input_.name(), lines_fetched_));
    return buffered_ > kept;
}

}  // namespace fftpipe::text
