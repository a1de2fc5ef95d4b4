#pragma once

#include <ogg/ogg.h>

#include "io/bytes/byte_input.hpp"

namespace fftpipe::audio {

/// The packets of the first logical stream in one link of an Ogg file. A page that is not sound ends the
/// link. Until `commit` this only peeks, so that another decoder can still have the input.
class OggReader {
public:
    explicit OggReader(ByteInput& input) : input_(input) {}
    OggReader(const OggReader&) = delete;
    OggReader& operator=(const OggReader&) = delete;
    ~OggReader() { ogg_stream_clear(&stream_); }

    /// False at the end of the link.
    bool next_page();
    /// The next that ends on this page or before. It lasts until the next page.
    std::optional<std::string_view> next_packet();
    /// The next packet, on whichever page it ends. Empty at the end.
    std::string_view next_header();
    void commit();

    /// The stream's clock at the end of its latest page, if that states one.
    std::optional<std::uint64_t> granule() const { return granule_; }
    /// Whether that page is marked as the stream's last.
    bool is_closed() const { return is_closed_; }
    /// The clock of the file's last page, which may be another stream's.
    std::optional<std::uint64_t> last_granule();

private:
    void take_page(std::string_view bytes, std::size_t header_bytes);

    ByteInput& input_;
    bool is_committed_ = false;
    std::size_t offset_ = 0;  ///< of the next page, from the input's position
    bool past_first_pages_ = false;
    std::optional<int> serial_;
    long sequence_ = 0;
    std::optional<std::uint64_t> granule_;
    bool has_audio_ = false;
    bool is_closed_ = false;
    ogg_stream_state stream_{};
};

}  // namespace fftpipe::audio
