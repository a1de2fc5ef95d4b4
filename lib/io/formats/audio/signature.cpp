#include "io/formats/audio/signature.hpp"

#include <array>

#include "io/bytes/fields.hpp"
#include "io/formats/audio/codecs/mpeg_frames.hpp"
#include "io/formats/text/text_source.hpp"

namespace fftpipe::audio {
namespace {

using namespace std::string_view_literals;

struct Magic {
    std::string_view bytes;
    std::size_t offset;
    Signature signature;
};

// The first match counts.
constexpr auto magics = std::to_array<Magic>({
    {"WAVE", 8, {"WAV", Container::headed}},
    {"riff\x2E\x91\xCF\x11", 0, {"Wave64", Container::headed}},
    {".snd", 0, {"AU", Container::headed}},
    {"fLaC", 0, {"FLAC", Container::flac}},
    {"OggS", 0, {"Ogg", Container::ogg}},
    {"AIFF", 8, {"AIFF", Container::headed}},
    {"AIFC", 8, {"AIFF", Container::headed}},
    {"FORM", 0, {"IFF (8SVX)", Container::ffmpeg}},
    {"caff", 0, {"CAF", Container::headed}},
    {"dns.", 0, {"AU", Container::headed}},
    {"NIST_1A", 0, {"NIST SPHERE", Container::headed}},
    {"Creative Voice", 0, {"VOC", Container::ffmpeg}},
    {" paf", 0, {"PAF", Container::sndfile}},
    {"fap ", 0, {"PAF", Container::sndfile}},
    {"\x64\xA3", 0, {"IRCAM", Container::sndfile}},
    {"\xA3\x64", 2, {"IRCAM", Container::sndfile}},
    {"PVF1\n", 0, {"PVF", Container::sndfile}},
    {"2BIT", 0, {"AVR", Container::sndfile}},
    {"ALawSoundFile", 0, {"WVE", Container::sndfile}},
    {"Extended Instrum", 0, {"XI", Container::sndfile}},
    {"\xF0\x7E\0\x01"sv, 0, {"SDS", Container::ffmpeg}},
    {"MATLAB 5", 0, {"MATLAB", Container::sndfile}},
    {"\0\0\0\0\1\0\0\0\1\0\0\0"sv, 0, {"MATLAB", Container::sndfile}},
    {"\0\0\3\xE8\0\0\0\1\0\0\0\1"sv, 0, {"MATLAB", Container::sndfile}},
    {"ftyp", 4, {"MP4 (M4A)", Container::ffmpeg}},
    {"moov", 4, {"QuickTime", Container::ffmpeg}},
    {"mdat", 4, {"QuickTime", Container::ffmpeg}},
    {"wide", 4, {"QuickTime", Container::ffmpeg}},
    {"\x1A\x45\xDF\xA3", 0, {"Matroska (WebM)", Container::ffmpeg}},
    {"\x30\x26\xB2\x75", 0, {"ASF (WMA)", Container::ffmpeg}},
    {"AVI ", 8, {"AVI", Container::ffmpeg}},
    {"FLV\1", 0, {"FLV", Container::ffmpeg}},
    {"\0\0\1\xBA"sv, 0, {"MPEG video", Container::broadcast}},
    {"\x06\x0E\x2B\x34", 0, {"MXF", Container::ffmpeg}},
    {"nut/multimedia", 0, {"NUT", Container::ffmpeg}},
    {".RMF", 0, {"RealMedia", Container::ffmpeg}},
    {"\xFF\xF1", 0, {"AAC", Container::broadcast}},
    {"\xFF\xF9", 0, {"AAC", Container::broadcast}},
    {"\x0B\x77", 0, {"AC-3", Container::broadcast}},
    {"\x7F\xFE\x80\x01", 0, {"DTS", Container::ffmpeg}},
    {"#!AMR", 0, {"AMR", Container::ffmpeg}},
    {"wvpk", 0, {"WavPack", Container::ffmpeg}},
    {"MAC ", 0, {"Monkey's Audio", Container::ffmpeg}},
    {"TTA1", 0, {"TTA", Container::ffmpeg}},
    {"tBaK", 0, {"TAK", Container::ffmpeg}},
    {"ajkg", 0, {"Shorten", Container::ffmpeg}},
    {"MPCK", 0, {"Musepack", Container::ffmpeg}},
    {"MP+", 0, {"Musepack", Container::ffmpeg}},
    {"DSD ", 0, {"DSF", Container::ffmpeg}},
    {"FRM8", 0, {"DSDIFF", Container::ffmpeg}},
    {".SoX", 0, {"SoX", Container::ffmpeg}},
});

/// The size of the ID3v2 tag that `bytes` begin with, or 0.
std::uint64_t id3v2_bytes(std::string_view bytes) {
    if (bytes.size() < 10 || !bytes.starts_with("ID3") || bytes[3] < 2 || bytes[3] > 4) return 0;
    std::uint64_t size = 0;
    for (const char digit : bytes.substr(6, 4)) size = size << 7 | (digit & 0x7F);
    const bool has_footer = (bytes[5] & 0x10) != 0;
    return size + (has_footer ? 20 : 10);
}

std::uint64_t tag_bytes(std::string_view bytes) {
    if (bytes.size() < 16) return 0;
    if (bytes.starts_with("TAG")) return 128;
    if (bytes.starts_with("APETAGEX")) return 32 + header_number(bytes.substr(12, 4), false);
    // Taggers append these to a WAV file, and not all of them correct its RIFF size.
    if (bytes.starts_with("LIST") || bytes.starts_with("id3 ") || bytes.starts_with("ID3 ")) {
        return 8 + header_number(bytes.substr(4, 4), false);
    }
    return id3v2_bytes(bytes);
}

void skip_zeros(ByteInput& input) {
    while (input.peek(1) == "\0"sv && !has_at(input.peek(8), 4, "ftyp")) input.skip(1);
}

}  // namespace

std::optional<Signature> recognise(ByteInput& input) {
    const std::string_view start = input.peek(16);
    for (const Magic& magic : magics) {
        if (!has_at(start, magic.offset, magic.bytes)) continue;
        // A column's heading may spell a short signature by chance.
        if (magic.bytes.size() <= 4 && text::looks_like_text(input.peek(64))) return std::nullopt;
        return magic.signature;
    }
    if (start.starts_with('\xFF') && find_mpeg_frames(input.peek(mpeg_search_bytes)) == 0) {
        return Signature{"MP3", Container::mpeg};
    }
    return std::nullopt;
}

std::string_view header_name(std::string_view bytes) {
    for (const Magic& magic : magics) {
        const bool is_distinct = magic.bytes.size() >= 4 && magic.bytes.find('\0') == std::string_view::npos;
        if (is_distinct && has_at(bytes, magic.offset, magic.bytes)) return magic.signature.name;
    }
    return {};
}

bool starts_with_tag(std::string_view bytes) {
    return tag_bytes(bytes) > 0;
}

void skip_leading_tags(ByteInput& input) {
    while (input.skip(id3v2_bytes(input.peek(16))) > 0) skip_zeros(input);
}

void skip_tags(ByteInput& input) {
    do {
        skip_zeros(input);
    } while (input.skip(tag_bytes(input.peek(16))) > 0);
}

}  // namespace fftpipe::audio
