// Steps on a whole {sample, channel} signal, before it is framed.
#pragma once

#include <functional>
#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// Followed by zeros, if it has fewer than `samples`. Its type must have a zero, which u8 may not.
std::unique_ptr<Source> padded_to(std::unique_ptr<Source> signal, std::uint64_t samples);

/// x[j] - factor * x[j - 1], with x[0] as it is. The signal is f32 or f64.
std::unique_ptr<Source> preemphasised(std::unique_ptr<Source> signal, double factor);

/// Warns once, with `warning`, of a number whose magnitude is over `limit`. The signal is f32 or f64, and
/// `reporter` must outlive the result.
std::unique_ptr<Source> warning_beyond(std::unique_ptr<Source> signal, double limit, std::string warning,
                                       Reporter& reporter);

/// Pieces of equal length, each with a framing's padding of its own, lie end to end at multiples of the hop.
/// They are then framed as one signal, and the few frames that lie across two pieces are dropped.
struct PieceLayout {
    PieceLayout(const Framing& piece_framing, std::uint64_t piece_samples);

    Framing framing;
    std::uint64_t samples;
    /// Of a piece.
    std::uint64_t frames;
    /// For the signal of pieces, in which a piece begins every `period` frames.
    Framing joined;
    std::uint64_t period;
};

/// Changes a signal's values, but not its type or length.
using SignalStep = std::function<std::unique_ptr<Source>(std::unique_ptr<Source>)>;

/// The signal of pieces. The last one is filled with zeros, and each goes through `step`.
std::unique_ptr<Source> laid_out_in_pieces(std::unique_ptr<Source> signal, const PieceLayout& layout,
                                           SignalStep step);

}  // namespace fftpipe
