// What a spectrogram's numbers and its picture share.
#pragma once

#include "commands/common/frames.hpp"
#include "commands/common/levels.hpp"
#include "commands/spectrogram/preset_choice.hpp"

namespace fftpipe {

/// `SpectrogramSettings`, resolved.
struct SpectrogramRequest {
    SpectrogramSettings given;
    std::shared_ptr<const Preset> preset;
    /// The preset or the defaults, with what was given in their place, but for the frames.
    Recipe recipe;

    FrameSettings frames() const {
        return {given.length, given.window_length, given.hop, given.window, given.pad};
    }
    Framing framing() const;
    /// A picture of a preset has its frames, centred on the times of its axis. Others choose their own.
    Framing picture_framing() const;
    bool in_dbfs() const { return given.value == "dbfs"; }
    Pooling pooling() const { return pooling_of(given.average, Pooling::max); }
    bool shows_mean() const { return pooling() == Pooling::sum; }
};

/// `signal_to_frame`, with the channels that a preset asks for.
View signal_for(std::unique_ptr<Source> source, const SpectrogramRequest& request, TaskSetup setup);

/// Has the device take the recipe's steps on each frame, and sum the bins into the bands of `bank`, if it has
/// any.
void apply_recipe(Task& task, const SpectrogramRequest& request, const MelBank& bank, Reporter& reporter);
/// The same with bands of equal height, and a gain that makes a sine of amplitude 1 read 1: in its bin, or in
/// the band that sums its bins.
void apply_recipe_in_dbfs(Task& task, const SpectrogramRequest& request, Reporter& reporter);

Task features_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup);
/// A PNG, or text for a terminal.
Task picture_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup);
/// A waterfall that scrolls in a terminal.
Task live_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup);

}  // namespace fftpipe
