// An indexed PNG is four chunks around a zlib stream. They are written here because libpng is tied to zlib,
// which takes several times as long as ISA-L.
#include "render/png.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

namespace fftpipe::render {
namespace {

std::string big_endian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void append_chunk(std::string& file, std::string_view type, std::string_view body) {
    file.reserve(file.size() + body.size() + 32);
    file += big_endian(body.size());
    const std::size_t start = file.size();
    file.append(type).append(body);
    file += big_endian(
        crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&file[start]), file.size() - start));
}

/// Each row as its difference from the one above: small numbers, since the palette's neighbours look alike.
std::vector<std::uint8_t> filtered_rows(const Canvas& canvas) {
    constexpr std::uint8_t up_filter = 2;
    const auto [width, height] = canvas.size();
    std::vector<std::uint8_t> rows(static_cast<std::size_t>(width + 1) * height, up_filter);
    const std::vector<std::uint8_t> zeros(width);
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* above = y == 0 ? zeros.data() : canvas.row(y - 1);
        std::transform(canvas.row(y), canvas.row(y) + width, above,
                       &rows[static_cast<std::size_t>(width + 1) * y + 1], std::minus<>());
    }
    return rows;
}

void append_image(std::string& file, std::vector<std::uint8_t> rows) {
    // What does not compress is stored, at five bytes more for each 64 KiB.
    const std::size_t room = rows.size() + rows.size() / 1024 + 1024;
    const auto compressed = std::make_unique_for_overwrite<char[]>(room);
    const auto workspace = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL1_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.get();
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = rows.data();
    stream->avail_in = rows.size();
    stream->next_out = reinterpret_cast<std::uint8_t*>(compressed.get());
    stream->avail_out = room;
    if (isal_deflate_stateless(stream.get()) != COMP_OK)
        throw std::logic_error("a picture outgrew its buffer");
    append_chunk(file, "IDAT", {compressed.get(), stream->total_out});
}

}  // namespace

std::string encode_png(const Canvas& canvas) {
    // 8 bits a pixel, indexed, and the standard's only compression and filter methods, not interlaced.
    const std::string format{8, 3, 0, 0, 0};
    std::string palette;
    for (const Rgb color : canvas.palette()) palette += big_endian(color).substr(1);

    std::string file = "\x89PNG\r\n\x1a\n";
    append_chunk(file, "IHDR", big_endian(canvas.size().width) + big_endian(canvas.size().height) + format);
    append_chunk(file, "PLTE", palette);
    append_image(file, filtered_rows(canvas));
    append_chunk(file, "IEND", "");
    return file;
}

}  // namespace fftpipe::render
