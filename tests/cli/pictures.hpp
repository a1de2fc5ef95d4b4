// Reads levels back from pictures.
#pragma once

#include <cmath>
#include <numbers>

#include "cli/shell.hpp"
#include "render/decoded_png.hpp"

namespace fftpipe::test {

/// In gray over 255 dB, a pixel's brightness is its level plus 255.
inline const std::string gray_picture =
    "fftpipe spectrogram --rate 16000 --to png --bare --colormap gray --range 255 ";

inline int level_at(const DecodedPng& png, int x, int y) {
    return static_cast<int>(png.color(x, y) & 0xff) - 255;
}

inline int loudest_row(const DecodedPng& png, int x) {
    int row = 0;
    for (int y = 0; y < png.height; ++y) row = level_at(png, x, y) > level_at(png, x, row) ? y : row;
    return row;
}

inline std::vector<float> sine_at_16k(double hertz, double amplitude, std::size_t count = 16000) {
    std::vector<float> samples(count);
    for (std::size_t i = 0; i < count; ++i)
        samples[i] = amplitude * std::sin(2 * std::numbers::pi * hertz * i / 16000);
    return samples;
}

}  // namespace fftpipe::test
