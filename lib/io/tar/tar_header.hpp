#pragma once

#include <cstdint>
#include <string>

namespace fftpipe {

/// What a tar says of a member. Names are bytes, in no particular encoding.
struct TarHeader {
    enum class Kind { file, folder, symbolic_link, hard_link, other };

    std::string name;
    Kind kind = Kind::file;
    std::string link_target;
    std::uint32_t permissions = 0644;
    std::int64_t modified = 0;  ///< in seconds since 1970
};

}  // namespace fftpipe
