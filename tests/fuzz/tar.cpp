#include "feed.hpp"
#include "io/tar/tar_reader.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace fftpipe;
    const fuzz::InputFile file("", data, size);
    try {
        TarReader reader{ByteInput(file.path())};
        for (std::size_t member = size; reader.next(); ++member) {
            if (reader.member_size() > 1 << 20) continue;  // a sparse one may have any size
            if (member % 3 == 0) reader.take_copy();
            if (member % 3 != 1) continue;
            // A part must hold as many bytes as it claims.
            ByteInput part(reader.take_part(), "member");
            if (part.size() < size && part.peek(size).size() != part.size()) std::abort();
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
