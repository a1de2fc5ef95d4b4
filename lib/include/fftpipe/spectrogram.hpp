#pragma once

#include <span>

#include "fftpipe/commands.hpp"

namespace fftpipe {

/// The levels of a signal that arrives in pieces, whatever their sizes. Results go frame by frame, and within
/// a frame channel by channel. One thread uses it at a time.
class __attribute__((visibility("default"))) Spectrogram {
public:
    /// Throws `UsageError` for settings that are out of range or contradict each other. A reporter gets
    /// the warnings, and must outlive this.
    Spectrogram(const Context& context, const SpectrogramSettings& settings, Reporter* reporter = nullptr);
    Spectrogram(Spectrogram&&) noexcept;
    Spectrogram& operator=(Spectrogram&&) noexcept;
    ~Spectrogram();

    /// The numbers that a frame has for each channel: its bins, bands or coefficients.
    std::size_t width() const;

    /// Takes interleaved samples within ±1, and returns the frames that they complete. A floor below the
    /// maximum or a mean over the clip (`top_db`, and presets such as whisper and nemo) holds all frames back
    /// until `finish`.
    std::vector<float> push(std::span<const float> samples);
    /// Ends the signal, and returns the remaining frames.
    std::vector<float> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
