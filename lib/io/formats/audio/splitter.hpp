// libsndfile decodes the first part of a joined file, passes over damage, and says nothing of a cut. So we
// walk the framing of compressed audio ahead of it, and give it one sound part at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "io/formats/audio/decoder.hpp"

namespace fftpipe::audio {

class Splitter {
public:
    virtual ~Splitter() = default;
    /// The size of the next piece of this part, which lies `offset` bytes past the input's position.
    /// 0 ends the part.
    virtual std::size_t next_piece(ByteInput& input, std::size_t offset) = 0;
    /// Once the part has ended: whether more of it was due.
    virtual bool was_cut() const { return false; }
    /// Once the part has ended: the bytes of a piece that the end of the input cut short. They follow the
    /// part.
    virtual std::size_t fragment_bytes() const { return 0; }
    /// The time that the stream states for the end of all pieces but the last, if a piece has been taken
    /// since the last call. A decoder asks for a piece when it has used up the others.
    virtual std::optional<double> take_clock() { return std::nullopt; }
    /// A guess at the part's length, while the input stands at its start. `rate` is the decoder's.
    virtual std::optional<std::uint64_t> estimate_frames(ByteInput& /*input*/, std::uint32_t /*rate*/) const {
        return std::nullopt;
    }
};

std::unique_ptr<Splitter> mpeg_splitter();
std::unique_ptr<Splitter> ogg_splitter();

/// Enough to hold a part of a frame and a run of whole ones.
constexpr std::size_t mpeg_search_bytes = 8192;

/// Where the first run of MPEG Layer II or III frames starts in `bytes`.
std::optional<std::size_t> find_mpeg_frames(std::string_view bytes);

}  // namespace fftpipe::audio
