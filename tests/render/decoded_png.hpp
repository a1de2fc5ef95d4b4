// Reads a PNG file with a decoder that shares no code with ours.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include <stb/stb_image.h>

struct DecodedPng {
    explicit DecodedPng(const std::string& file) {
        stbi_uc* bytes = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                               static_cast<int>(file.size()), &width, &height, nullptr, 3);
        if (bytes == nullptr) throw std::runtime_error(stbi_failure_reason());
        for (int i = 0; i < width * height; ++i)
            colors.push_back(bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2]);
        stbi_image_free(bytes);
    }

    std::uint32_t color(int x, int y) const { return colors.at(y * width + x); }

    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> colors;
};
