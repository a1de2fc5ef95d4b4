// Windowed frames of a signal and their spectra: what stft, spectrogram and psd share.
#pragma once

#include "dsp/recipe.hpp"
#include "pipeline/feed/frame_cut.hpp"
#include "pipeline/feed/views.hpp"
#include "pipeline/run/job.hpp"

namespace fftpipe {

/// The framing options that were given.
struct FrameOptions {
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> window_length;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    std::optional<Padding> padding;

    /// `defaults` with these in their place. Throws `UsageError` for a window longer than the transform.
    FrameRecipe over(FrameRecipe defaults) const;
};

Framing framing_of(const FrameRecipe& recipe);
FrameCut cut_of(const FrameRecipe& recipe);
/// One weight for each sample of a frame.
std::vector<double> window_of(const FrameRecipe& recipe);

/// Of each bin of a transform of `signal`, in hertz or, with no rate, in cycles per sample.
std::vector<double> bin_frequencies(const ArrayInfo& signal, std::uint64_t length);

/// `view_as_signal`, which without `axis` refuses an array that has more channels than samples.
View signal_to_frame(std::unique_ptr<Source> source, std::optional<int> axis, const JobOptions& options,
                     Reporter& reporter);

/// Complex spectra as {frame, channel, bin}, in rising frequency. The caller may add to the store stage and
/// adjust the output, and then calls `end_task`.
Task begin_stft_task(View signal, const FrameRecipe& recipe, const JobOptions& options, Reporter& reporter);

}  // namespace fftpipe
