// Windowed frames of a signal and their spectra: what stft, istft, spectrogram and psd share.
#pragma once

#include "commands/common/job_settings.hpp"
#include "core/limits.hpp"
#include "signal/views.hpp"

namespace fftpipe {

constexpr CountRange frame_lengths{1, limits::frame_length};

void describe_window(OptionList& options, std::optional<std::string>& window,
                     const std::string& usual = "hann");

/// The help gives the default length as `usual_length` puts it.
void describe_frames(OptionList& options, std::optional<std::uint64_t>& n,
                     std::optional<std::uint64_t>& win_length, std::optional<std::uint64_t>& hop,
                     std::optional<std::string>& window, std::optional<std::string>& pad, FrameTimes& seconds,
                     const std::string& usual_length);

/// The rate that `view_as_signal` gives the input.
std::optional<double> signal_rate(const SourceInfo& input, std::optional<int> axis, const TaskSetup& setup);

/// Turns the settings that were given as times into samples of one input.
struct SampleCounter {
    const SourceInfo& input;
    std::optional<double> rate;

    /// Does nothing without `seconds`. Throws `UsageError` if there is no rate, or the count is out of range.
    void count(const std::string& name, std::optional<double> seconds, std::optional<std::uint64_t>& samples,
               CountRange range = frame_lengths) const;
    void count(const FrameTimes& seconds, std::optional<std::uint64_t>& n,
               std::optional<std::uint64_t>& win_length, std::optional<std::uint64_t>& hop) const;
};

/// What `given` leaves open is taken from `fallback`, and else is librosa's default. Throws `UsageError` for
/// a window longer than the transform.
Framing framing_of(const FrameSettings& given, const FrameSettings& fallback = {});

/// One weight for each sample of a frame.
std::vector<double> window_of(const Framing& framing);

/// `view_as_signal`, which without `axis` refuses an array that has more channels than samples.
View signal_to_frame(std::unique_ptr<Source> source, std::optional<int> axis, const TaskSetup& setup);

/// Complex spectra as {frame, channel, bin}, in rising frequency. The caller may add to the problem's stages
/// and adjust the output, and then calls `end_task`.
Task begin_stft_task(View signal, const Framing& framing, const TaskSetup& setup);

/// The settings `fmin` and `fmax`.
struct FrequencyLimits {
    std::optional<double> lowest;
    std::optional<double> highest;

    bool any() const { return lowest || highest; }
};

/// `fmin` and `fmax`, for a command that drops the bins outside them.
void describe_frequency_limits(OptionList& options, std::optional<double>& fmin, std::optional<double>& fmax);

/// Of a signal's frequencies, for a message.
inline const char* frequency_unit(const ArrayInfo& signal) {
    return signal.rate ? "Hz" : "cycles per sample";
}

/// The heading of their column.
inline const char* frequency_heading(const ArrayInfo& signal) {
    return signal.rate ? "frequency_hz" : "frequency_cycles_per_sample";
}

/// Makes the bins of `task`'s output that lie within `limits` bands of one bin each, and returns the first.
std::uint64_t crop_bins(Task& task, FrequencyLimits limits);

}  // namespace fftpipe
