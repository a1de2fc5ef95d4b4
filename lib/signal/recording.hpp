#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <optional>

#include "io/bytes/spool.hpp"
#include "io/entry.hpp"

namespace fftpipe {

/// Decodes an input once for many excerpts, which may overlap. What lies between them is passed over.
class Recording {
public:
    /// `reporter` gets the remarks of decoding, and must outlive this.
    Recording(std::shared_ptr<const Entry> entry, InputOptions options, Reporter& reporter)
        : entry_(std::move(entry)), options_(std::move(options)), reporter_(reporter) {}

    /// An entry that gives the same as the input does with these options, and has the samples of this part,
    /// and `margin` seconds on each side, at hand. For others it opens the input again. Any thread may use
    /// it. The times are as a `Selection` has them, and `start` may not fall from call to call.
    std::shared_ptr<const Entry> excerpt(std::optional<double> start, std::optional<double> duration,
                                         double margin);

    /// Decoded samples, which the excerpts that overlap them share.
    struct Piece {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        std::shared_ptr<Spool> samples;
    };

private:
    /// False if its values are no signal with a rate.
    bool open();
    void advance_to(std::uint64_t sample);
    void decode_to(std::uint64_t sample);

    const std::shared_ptr<const Entry> entry_;
    const InputOptions options_;
    Reporter& reporter_;
    std::unique_ptr<Source> source_;
    SourceInfo opened_as_;
    std::uint64_t position_ = 0;
    bool ended_ = false;
    Scratch memory_;
    /// Without a gap, up to `position_`.
    std::deque<Piece> pieces_;
    bool can_share_ = true;
    /// Damage that no later excerpt can get past.
    std::exception_ptr fault_;
};

}  // namespace fftpipe
