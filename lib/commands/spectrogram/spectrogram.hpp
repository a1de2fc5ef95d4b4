// What a spectrogram's numbers and its picture share.
#pragma once

#include "commands/common/frames.hpp"
#include "dsp/recipe.hpp"

namespace fftpipe {

/// `SpectrogramSettings`, resolved.
struct SpectrogramRequest {
    SpectrogramSettings given;
    const Recipe* preset = nullptr;
    /// The preset or the defaults, with what was given in their place, but for the frames.
    Recipe recipe;

    FrameSettings frames() const {
        return {given.length, given.window_length, given.hop, given.window, given.pad};
    }
    /// Of the numbers. A picture without a preset chooses its own.
    Framing framing() const;
};

/// `signal_to_frame`, mixed as a preset asks.
View signal_for(std::unique_ptr<Source> source, const SpectrogramRequest& request, TaskSetup setup);

/// Has the device take the recipe's steps on each frame, and sum the bins into the bands of `bank`, if it has
/// any.
void apply_recipe(Task& task, const SpectrogramRequest& request, const MelBank& bank, Reporter& reporter);

Task features_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup);
/// A PNG, or text for a terminal.
Task picture_task(std::unique_ptr<Source> source, const SpectrogramRequest& request, const TaskSetup& setup);

}  // namespace fftpipe
