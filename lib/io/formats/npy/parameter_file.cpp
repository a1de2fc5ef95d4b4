#include "io/formats/npy/parameter_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/limits.hpp"
#include "io/bytes/byte_input.hpp"
#include "io/bytes/output_file.hpp"
#include "io/formats/array_json.hpp"

namespace fftpipe {
namespace {

/// Beside the name, and beside the file behind it where that is a link or a redirected standard stream.
std::vector<std::string> parameter_paths(const std::string& array_path) {
    std::vector<std::string> paths;
    if (!array_path.empty() && !array_path.starts_with("/dev/std") && !array_path.starts_with("/dev/fd/"))
        paths = {array_path + ".json"};
    std::error_code unknown;
    if (std::filesystem::is_symlink(array_path, unknown) &&
        std::filesystem::is_regular_file(array_path, unknown)) {
        const std::string target = std::filesystem::canonical(array_path, unknown);
        if (!unknown) paths.push_back(target + ".json");
    }
    return paths;
}

bool file_exists(const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
}

bool holds_parameters(const std::string& path) {
    return ByteInput(path).peek(limits::header_bytes).find("\"numpy_order\"") != std::string_view::npos;
}

}  // namespace

std::string parameter_file_of(const std::string& array_path) {
    const std::vector<std::string> paths = parameter_paths(array_path == "-" ? "/dev/stdin" : array_path);
    std::error_code missing;  // which gives the earliest time
    const auto age = [&](const std::string& path) { return std::filesystem::last_write_time(path, missing); };
    return paths.empty() ? "" : std::ranges::max(paths, {}, age);
}

void update_parameter_files(const std::string& array_path, const std::string& json, bool create,
                            Reporter& reporter) {
    for (const std::string& path : parameter_paths(array_path)) {
        const bool exists = file_exists(path);
        if (exists && !holds_parameters(path)) {
            if (!json.empty())
                reporter.warning(path + ": it is not fftpipe's, so the parameters were not put there");
        } else if (json.empty()) {
            if (exists && unlink(path.c_str()) != 0) throw_system_error(path);
        } else if (exists || create) {
            OutputFile file(path);
            file.write(json);
            file.commit();
        }
    }
}

std::optional<ArrayInfo> read_parameter_file(const std::string& path) {
    if (!file_exists(path)) return std::nullopt;
    ByteInput input(path);
    return array_from_json(input.peek(limits::header_bytes), path);
}

}  // namespace fftpipe
