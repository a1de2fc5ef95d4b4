#include "io/audio/decoders.hpp"
#include "io/audio/pcm.hpp"

namespace fftpipe::audio {

std::unique_ptr<Decoder> open_linear_au(const Context& context) {
    constexpr std::size_t header_bytes = 24;
    const std::string header(context.input.peek(header_bytes));
    if (header.size() < header_bytes) return nullptr;
    const auto field = [&](std::size_t index) { return header_number(header.substr(4 * index, 4), true); };
    const std::uint64_t offset = field(1);
    const std::uint64_t size = field(2);
    // Encodings 2 to 5 are integers of 1 to 4 bytes, and 6 and 7 floats of 4 and 8.
    const std::uint64_t encoding = field(3);
    if (encoding < 2 || encoding > 7 || offset < header_bytes) return nullptr;
    const NumberFormat numbers = encoding <= 5 ? NumberFormat{NumberKind::signed_integer, encoding - 1, true}
                                               : NumberFormat{NumberKind::floating, 4 * (encoding - 5), true};
    context.input.skip(offset);
    const std::uint64_t end = context.input.position() + size;
    return open_pcm(context, field(4), field(5), numbers, {end, end, end, is_placeholder_size(size)});
}

}  // namespace fftpipe::audio
