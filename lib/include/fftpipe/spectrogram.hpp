#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fftpipe/context.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

/// The options of `fftpipe spectrogram`, with its defaults. What is set here wins over the preset.
struct SpectrogramSettings {
    /// Of the samples that are pushed, in hertz.
    double rate = 0;
    std::uint32_t channels = 1;
    /// librosa, torchaudio, whisper, kaldi, or empty. A preset mixes to mono and resamples to its own rate.
    std::string preset;
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> window_length;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    /// zeros, reflect or none.
    std::optional<std::string> pad;
    std::optional<std::uint32_t> mel;
    std::optional<double> fmin;
    std::optional<double> fmax;
    std::optional<std::uint32_t> mfcc;
    std::optional<double> top_db;
};

/// The levels of a signal that arrives in pieces, whatever their sizes. Results go frame by frame, and within
/// a frame channel by channel. One thread uses it at a time.
class __attribute__((visibility("default"))) Spectrogram {
public:
    /// Throws `UsageError` for settings that are out of range or contradict each other.
    Spectrogram(const Context& context, const SpectrogramSettings& settings);
    Spectrogram(Spectrogram&&) noexcept;
    Spectrogram& operator=(Spectrogram&&) noexcept;
    ~Spectrogram();

    /// The bins, bands or coefficients that a frame has for each channel.
    std::size_t width() const;

    /// Takes interleaved samples within ±1, and returns the frames that they complete. A floor below the
    /// maximum (`top_db`, and the librosa and whisper presets) holds all frames back until `finish`.
    std::vector<float> push(std::span<const float> samples);
    /// Ends the signal, and returns the remaining frames.
    std::vector<float> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
