#include "device/opencl/cache.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <tuple>

#include "device/opencl/folders.hpp"

namespace fftpipe {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_cached_bytes = 128 << 20;

std::uint64_t checksum(const std::vector<unsigned char>& binary) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

fs::path entry_path(std::string_view identity) {
    if (cache_folder().empty()) return {};
    return cache_folder() / fmt::format("{:016x}.bin", std::hash<std::string_view>{}(identity));
}

void evict_old_entries() {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(cache_folder(), error)) {
        if (entry.path().extension() != ".bin") continue;
        const std::uintmax_t bytes = entry.file_size(error);
        if (!error) entries.emplace_back(entry.last_write_time(error), bytes, entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t total = 0;
    for (const auto& [used, bytes, path] : entries) {
        total += bytes;
        if (total > most_cached_bytes) fs::remove(path, error);
    }
}

}  // namespace

std::vector<unsigned char> read_cached_binary(std::string_view identity) {
    const fs::path path = entry_path(identity);
    std::uint64_t expected = 0;
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size <= sizeof expected || size > most_cached_bytes) return {};
    std::vector<unsigned char> binary(size - sizeof expected);
    std::ifstream file(path, std::ios::binary);
    file.read(reinterpret_cast<char*>(&expected), sizeof expected);
    file.read(reinterpret_cast<char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    if (!file || checksum(binary) != expected) return {};
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);
    return binary;
}

// In place, which leaves no temporary file: a reader that meets half an entry finds it damaged, and compiles.
void write_cached_binary(std::string_view identity, const std::vector<unsigned char>& binary) {
    const fs::path path = entry_path(identity);
    const std::uint64_t sum = checksum(binary);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(&sum), sizeof sum);
    file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    file.close();
    std::error_code ignored;
    if (!file) fs::remove(path, ignored);
    evict_old_entries();
}

}  // namespace fftpipe
