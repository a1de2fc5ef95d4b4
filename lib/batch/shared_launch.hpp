// Chunks of several files in one launch.
//
// They are laid end to end, each starting at a multiple of the hop, so the device sees one long signal. The
// few frames that straddle two chunks are computed and dropped. A row's result never depends on the other
// rows, so each file gets the bytes that it would get alone.
#pragma once

#include <span>
#include <vector>

#include "device/slot.hpp"

namespace fftpipe::batch {

/// The input of one chunk, as its feeder laid it out.
struct LaunchPart {
    Rows rows;
    const std::byte* input = nullptr;
};

/// Whether chunks with these rows may follow each other. Pools and overlap-adds would mix their frames.
bool can_share_launch(const FftProblem& problem, const Rows& first, const Rows& second);

/// Returns the result of each part, valid until the slot's next use.
std::vector<std::span<const std::byte>> launch_together(Slot& slot, const Transform& transform,
                                                        std::span<const LaunchPart> parts);

}  // namespace fftpipe::batch
