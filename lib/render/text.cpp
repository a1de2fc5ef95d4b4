#include "render/text.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "embedded_font.hpp"

namespace fftpipe::render {
namespace {

constexpr double capital_height = 0.73;  // of an em

class Typeface {
public:
    explicit Typeface(int size) : baseline_(static_cast<int>(std::lround(size * capital_height / 2))) {
        stbtt_InitFont(&font_, reinterpret_cast<const unsigned char*>(embedded_font("font.ttf").data()), 0);
        scale_ = stbtt_ScaleForMappingEmToPixels(&font_, static_cast<float>(size));
    }

    float advance(char32_t character) const {
        int units = 0;
        stbtt_GetCodepointHMetrics(&font_, static_cast<int>(character), &units, nullptr);
        return static_cast<float>(units) * scale_;
    }

    int width(std::u32string_view text) const {
        float sum = 0;
        for (const char32_t character : text) sum += advance(character);
        return static_cast<int>(std::ceil(sum));
    }

    std::u32string shortened(std::u32string text, int room) const {
        if (width(text) <= room) return text;
        float left = static_cast<float>(room) - advance(U'…');
        std::size_t kept = 0;
        while (kept < text.size() && (left -= advance(text[kept])) >= 0) ++kept;
        return text.substr(0, kept) + U'…';
    }

    /// Calls `plot(along, down, coverage)` for each inked pixel, from the start of the capitals' middle line.
    template <typename Plot>
    void rasterize(std::u32string_view text, Plot plot) const {
        std::vector<unsigned char> bitmap;
        float position = 0;
        for (const char32_t character : text) {
            const int glyph = stbtt_FindGlyphIndex(&font_, static_cast<int>(character));
            const int origin = static_cast<int>(position);
            const float shift = position - static_cast<float>(origin);
            int left = 0, top = 0, right = 0, bottom = 0;
            stbtt_GetGlyphBitmapBoxSubpixel(&font_, glyph, scale_, scale_, shift, 0, &left, &top, &right,
                                            &bottom);
            const int columns = right - left;
            bitmap.assign(columns * (bottom - top), 0);
            stbtt_MakeGlyphBitmapSubpixel(&font_, bitmap.data(), columns, bottom - top, columns, scale_,
                                          scale_, shift, 0, glyph);
            for (int i = 0; i < static_cast<int>(bitmap.size()); ++i) {
                // The root makes up for sRGB, in which light strokes on dark look thinner than they are.
                if (bitmap[i] != 0)
                    plot(origin + left + i % columns, baseline_ + top + i / columns,
                         std::pow(bitmap[i] / 255.0, 0.75));
            }
            position += advance(character);
        }
    }

private:
    stbtt_fontinfo font_{};
    float scale_ = 0;
    int baseline_;
};

}  // namespace

int Pen::width(std::string_view text) const {
    return Typeface(size).width(printable_characters(text));
}

void Pen::write(Canvas& canvas, std::string_view text, int x, int y, Align align, int room) const {
    const Typeface typeface(size);
    const std::u32string characters = typeface.shortened(printable_characters(text), room);
    const int start = x - typeface.width(characters) * static_cast<int>(align) / 2;
    typeface.rasterize(characters, [&](int along, int down, double coverage) {
        canvas.cover(start + along, y + down, ramp, coverage * strength);
    });
}

void Pen::write_upwards(Canvas& canvas, std::string_view text, int x, int y) const {
    const int start = y + width(text) / 2;
    Typeface(size).rasterize(printable_characters(text), [&](int along, int down, double coverage) {
        canvas.cover(x + down, start - along, ramp, coverage * strength);
    });
}

}  // namespace fftpipe::render
