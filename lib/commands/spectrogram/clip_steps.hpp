// The host's steps on a whole clip: on its samples before the device, and on its frames after it.
#pragma once

#include "commands/spectrogram/spectrogram.hpp"
#include "signal/clips.hpp"

namespace fftpipe {

/// An input is one clip, or with `chunk` many pieces.
class ClipSteps {
public:
    /// Takes `signal` through the first steps. `request` and `setup` must outlive this.
    ClipSteps(View& signal, const SpectrogramRequest& request, const TaskSetup& setup);

    /// Of what `signal` has become.
    Framing framing() const { return pieces_ ? pieces_->joined : request_.framing(); }

    /// Adds the last steps to a task whose problem is complete, and gives its output their shape.
    void add_stages(Task& task) const;

private:
    std::vector<Stage> stages_of_a_clip(Task& task, std::size_t number_bytes, std::size_t frame_bytes) const;
    Stage warn_of_cut(const std::string& name, std::size_t frame_bytes) const;
    void add_piece_axis(Task& task) const;

    const SpectrogramRequest& request_;
    Reporter& reporter_;
    const SourceInfo& unpadded_;
    std::optional<PieceLayout> pieces_;
    Dimension piece_axis_;
};

}  // namespace fftpipe
