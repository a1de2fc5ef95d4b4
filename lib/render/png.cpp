// An indexed PNG is four chunks around a zlib stream. They are written here because libpng is tied to zlib,
// which takes several times as long as libdeflate.
#include "render/png.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include <libdeflate.h>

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
    file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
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

std::string compressed(const std::vector<std::uint8_t>& bytes) {
    constexpr int fastest = 1;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
    stream.resize(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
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
    append_chunk(file, "IDAT", compressed(filtered_rows(canvas)));
    append_chunk(file, "IEND", "");
    return file;
}

}  // namespace fftpipe::render
