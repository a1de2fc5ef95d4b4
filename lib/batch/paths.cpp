#include "batch/paths.hpp"

#include <filesystem>

#include "core/ascii.hpp"

namespace fftpipe::batch {

std::string joined(const std::string& folder, std::string_view name) {
    std::string path = folder;
    if (!path.empty() && !path.ends_with('/')) path += '/';
    path += name;
    return path;
}

std::string folder_of(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
}

std::string absolute_path(const std::string& path) {
    static const std::string working_folder = std::filesystem::current_path();
    const std::string whole = path.starts_with('/') ? path : joined(working_folder, path);
    const bool plain = whole.find("/.") == std::string::npos && whole.find("//") == std::string::npos;
    return plain ? whole : std::filesystem::path(whole).lexically_normal().native();
}

std::string stem_of(const std::string& path) {
    const std::size_t dot = path.rfind('.');
    return path.substr(0, dot > path.rfind('/') + 1 ? dot : std::string::npos);
}

bool has_tar_extension(std::string_view path) {
    const std::string name = lower_case(path);
    return name.ends_with(".tar") || name.ends_with(".tar.gz") || name.ends_with(".tgz");
}

}  // namespace fftpipe::batch
