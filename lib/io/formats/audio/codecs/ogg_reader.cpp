#include "io/formats/audio/codecs/ogg_reader.hpp"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "core/limits.hpp"
#include "io/bytes/fields.hpp"

namespace fftpipe::audio {
namespace {

constexpr std::size_t page_header_bytes = 27;
constexpr std::size_t largest_page_bytes = 65307;
constexpr int first_page_flag = 2;

/// libogg only reads a page, unless it is to set the checksum.
ogg_page as_ogg_page(std::string_view header, std::string_view body) {
    const auto data = [](std::string_view bytes) {
        return reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
    };
    return {data(header), static_cast<long>(header.size()), data(body), static_cast<long>(body.size())};
}

bool has_right_checksum(std::string_view bytes, std::size_t header_bytes) {
    std::string header(bytes.substr(0, header_bytes));
    ogg_page page = as_ogg_page(header, bytes.substr(header_bytes));
    ogg_page_checksum_set(&page);
    return bytes.starts_with(header);
}

/// A page on which no packet ends has -1.
std::optional<std::uint64_t> granule_of(std::string_view page) {
    const std::uint64_t granule = header_number(page.substr(6, 8), false);
    return granule >> 44 == 0 ? std::optional(granule) : std::nullopt;
}

}  // namespace

bool OggReader::next_page() {
    const std::string_view start = input_.peek_from(offset_, page_header_bytes);
    if (!start.starts_with("OggS") || offset_ > limits::audio_header_bytes) return false;
    std::size_t header_bytes = page_header_bytes;
    if (start.size() == page_header_bytes) {
        const bool is_first = (start[5] & first_page_flag) != 0;
        if (is_first && past_first_pages_) return false;
        past_first_pages_ = !is_first;
        header_bytes += static_cast<unsigned char>(start.back());
    }
    std::size_t bytes = header_bytes;
    for (const char segment : input_.peek_from(offset_ + page_header_bytes, header_bytes - page_header_bytes))
        bytes += static_cast<unsigned char>(segment);
    const std::string_view page = input_.peek_from(offset_, bytes);
    // What the end of the input has cut short is passed over.
    const bool is_whole = page.size() == bytes;
    if (is_whole && !has_right_checksum(page, header_bytes)) return false;
    if (is_whole) take_page(page, header_bytes);
    offset_ += page.size();
    if (is_committed_) commit();
    return is_whole;
}

void OggReader::take_page(std::string_view bytes, std::size_t header_bytes) {
    ogg_page page = as_ogg_page(bytes.substr(0, header_bytes), bytes.substr(header_bytes));
    if (!serial_) {
        serial_ = ogg_page_serialno(&page);
        if (ogg_stream_init(&stream_, *serial_) != 0) throw std::bad_alloc();
    }
    if (ogg_page_serialno(&page) != serial_) return;
    // A capture lacks the pages between its headers and its audio.
    if (has_audio_ && ogg_page_pageno(&page) > sequence_ + 1)
        input_.fail("the audio is damaged (Ogg pages are missing). Get a sound copy");
    sequence_ = ogg_page_pageno(&page);
    granule_ = granule_of(bytes);
    has_audio_ = has_audio_ || granule_ > 0U;
    is_closed_ = ogg_page_eos(&page) != 0;
    const auto pending_bytes = static_cast<std::size_t>(stream_.body_fill - stream_.body_returned);
    if ((is_committed_ && pending_bytes > limits::audio_packet_bytes) ||
        ogg_stream_pagein(&stream_, &page) != 0)
        input_.fail("the audio is damaged (an Ogg page makes no sense). Get a sound copy");
}

std::optional<std::string_view> OggReader::next_packet() {
    ogg_packet packet{};
    // -1 tells of pages that are missing.
    int status = -1;
    while (status < 0) status = ogg_stream_packetout(&stream_, &packet);
    if (status == 0) return std::nullopt;
    return std::string_view(reinterpret_cast<const char*>(packet.packet), packet.bytes);
}

std::string_view OggReader::next_header() {
    do {
        if (const auto packet = next_packet()) return *packet;
    } while (next_page());
    return {};
}

void OggReader::commit() {
    is_committed_ = true;
    input_.skip(std::exchange(offset_, 0));
}

std::optional<std::uint64_t> OggReader::last_granule() {
    const auto size = input_.size();
    if (!size) return std::nullopt;
    const std::uint64_t start = input_.position();
    input_.seek(*size - std::min<std::uint64_t>(*size, largest_page_bytes));
    const std::string_view tail = input_.peek(largest_page_bytes);
    const std::size_t page = tail.rfind("OggS");
    const bool found = page != std::string_view::npos && page + page_header_bytes <= tail.size();
    const auto granule = found ? granule_of(tail.substr(page)) : std::nullopt;
    input_.seek(start);
    return granule;
}

}  // namespace fftpipe::audio
