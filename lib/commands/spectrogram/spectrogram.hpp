#pragma once

#include "pipeline/transforms/stft.hpp"

namespace fftpipe {

/// The options that were given. Each wins over the preset.
struct SpectrogramOptions {
    const Recipe* preset = nullptr;
    std::optional<int> axis;
    FrameOptions frames;
    std::optional<ValueChoice> value;
    std::optional<std::uint32_t> mel;
    std::optional<double> fmin;
    std::optional<double> fmax;
    std::optional<MelScale> mel_scale;
    std::optional<MelNorm> mel_norm;
    std::optional<double> top_db;
    std::optional<std::uint32_t> mfcc;
    std::optional<double> floor;
};

/// `signal_to_frame`, mixed as a preset asks.
View signal_for(std::unique_ptr<Source> source, const SpectrogramOptions& given, JobOptions options,
                Reporter& reporter);

/// Has the device sum the bins into the bands of `bank`, and warns of empty ones.
void use_mel_bands(Task& task, const MelBank& bank, const SpectrogramOptions& given, Reporter& reporter);

/// Throws `UsageError` for options that contradict each other.
Recipe recipe_of(const SpectrogramOptions& options);

/// A spectrogram as numbers. With complex values and nothing else, it is the STFT.
Job spectrogram_job(const SpectrogramOptions& spectrogram, JobOptions options);

}  // namespace fftpipe
