#include <utility>

#include "io/formats/audio/splitter.hpp"

namespace fftpipe::audio {
namespace {

constexpr std::string_view flac_magic = "fLaC";
/// The magic, and the header of the STREAMINFO block.
constexpr std::size_t flac_start_bytes = 8;

bool starts_flac(std::string_view bytes) {
    return bytes.size() == flac_start_bytes && bytes.starts_with(flac_magic) &&
           (header_number(bytes.substr(4), true) & 0x7FFFFFFF) == 34;
}

/// libFLAC checks the frames itself, so this only looks for the start of another file.
class FlacSplitter final : public Splitter {
public:
    std::size_t next_piece(ByteInput& input, std::size_t offset) override {
        const bool is_first = std::exchange(is_first_, false);
        if (input.peek_from(offset, 1) == "f" && starts_flac(input.peek_from(offset, flac_start_bytes)) &&
            !is_first) {
            return 0;
        }
        const std::string_view bytes = input.peek_at_least(offset + 1).substr(offset);
        // The piece ends before anything that could be the magic, or its beginning.
        for (std::size_t at = bytes.find('f', 1); at != std::string_view::npos;
             at = bytes.find('f', at + 1)) {
            if (flac_magic.starts_with(bytes.substr(at, flac_magic.size()))) return at;
        }
        return bytes.size();
    }

private:
    bool is_first_ = true;
};

}  // namespace

std::unique_ptr<Splitter> flac_splitter() {
    return std::make_unique<FlacSplitter>();
}

}  // namespace fftpipe::audio
