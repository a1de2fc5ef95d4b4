#include <ogg/ogg.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "io/formats/audio/splitter.hpp"

namespace fftpipe::audio {
namespace {

constexpr std::size_t page_header_bytes = 27;
constexpr std::size_t largest_page_bytes = 65307;
constexpr int first_page_flag = 2;
constexpr int last_page_flag = 4;

class OggSplitter final : public Splitter {
public:
    std::size_t next_piece(ByteInput& input, std::size_t offset) override {
        const std::string_view start = input.peek_from(offset, page_header_bytes);
        if (!start.starts_with("OggS")) return 0;
        if (start.size() < page_header_bytes) return end_with_fragment(start);
        const char flags = start[5];
        if ((flags & first_page_flag) != 0 && past_first_pages_) return 0;
        past_first_pages_ = (flags & first_page_flag) == 0;

        const std::size_t header_bytes = page_header_bytes + static_cast<unsigned char>(start.back());
        std::size_t bytes = header_bytes;
        for (const char segment :
             input.peek_from(offset + page_header_bytes, header_bytes - page_header_bytes)) {
            bytes += static_cast<unsigned char>(segment);
        }
        const std::string_view page = input.peek_from(offset, bytes);
        if (page.size() < bytes) return end_with_fragment(page);
        if (!has_right_checksum(page, header_bytes)) return 0;
        if (!follows_on(page)) input.fail("the audio is damaged (Ogg pages are missing). Get a sound copy");
        is_closed_ = (flags & last_page_flag) != 0;
        return bytes;
    }

    std::optional<double> take_clock() override { return std::exchange(clock_, std::nullopt); }
    bool was_cut() const override { return !is_closed_; }
    std::size_t fragment_bytes() const override { return fragment_bytes_; }

    /// The last page's granule position.
    std::optional<std::uint64_t> estimate_frames(ByteInput& input, std::uint32_t rate) const override {
        if (!input.size()) return std::nullopt;
        const std::uint64_t start = input.position();
        input.seek(*input.size() - std::min<std::uint64_t>(*input.size(), largest_page_bytes));
        const std::string_view tail = input.peek(largest_page_bytes);
        const std::size_t page = tail.rfind("OggS");
        const bool found = page != std::string_view::npos && page + page_header_bytes <= tail.size();
        const std::uint64_t granule = found ? header_number(tail.substr(page + 6, 8), false) : 0;
        input.seek(start);
        if (granule == 0 || granule >> 40 != 0 || granule_rate_ == 0) return std::nullopt;
        return granule * rate / granule_rate_;
    }

private:
    std::size_t end_with_fragment(std::string_view fragment) {
        fragment_bytes_ = fragment.size();
        return 0;
    }

    /// False if pages are missing before this one. A capture lacks those between its headers and its audio.
    bool follows_on(std::string_view page) {
        const auto field = [&](std::size_t offset, std::size_t count) {
            return header_number(page.substr(std::min(offset, page.size()), count), false);
        };
        if (!serial_) {
            serial_ = field(14, 4);
            granule_rate_ = has_at(page, 28, "OpusHead")   ? 48000
                            : has_at(page, 28, "\1vorbis") ? field(40, 4)
                                                           : 0;
        }
        if (field(14, 4) != serial_) return true;
        if (granule_ > 0 && field(18, 4) > sequence_ + 1) return false;
        sequence_ = field(18, 4);
        if (granule_ > 0 && granule_rate_ > 0)
            clock_ = static_cast<double>(granule_) / static_cast<double>(granule_rate_);
        // A page on which no packet ends has -1.
        if (field(6, 8) >> 44 == 0) granule_ = field(6, 8);
        return true;
    }

    bool has_right_checksum(std::string_view bytes, std::size_t header_bytes) {
        copy_.assign(bytes.begin(), bytes.end());
        ogg_page page{copy_.data(), static_cast<long>(header_bytes), copy_.data() + header_bytes,
                      static_cast<long>(bytes.size() - header_bytes)};
        ogg_page_checksum_set(&page);
        return std::string_view(reinterpret_cast<const char*>(copy_.data()), page_header_bytes) ==
               bytes.substr(0, page_header_bytes);
    }

    /// Of the first stream, and its last page.
    std::optional<std::uint64_t> serial_;
    std::uint64_t granule_rate_ = 0;
    std::uint64_t sequence_ = 0;
    std::uint64_t granule_ = 0;
    std::optional<double> clock_;
    bool past_first_pages_ = false;
    bool is_closed_ = false;
    std::size_t fragment_bytes_ = 0;
    std::vector<unsigned char> copy_;
};

}  // namespace

std::unique_ptr<Splitter> ogg_splitter() {
    return std::make_unique<OggSplitter>();
}

}  // namespace fftpipe::audio
