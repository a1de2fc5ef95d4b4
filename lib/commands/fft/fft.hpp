// What fft and ifft share. A setting that is given wins over the input's parameters.
#pragma once

#include "commands/common/job_settings.hpp"
#include "signal/views.hpp"

namespace fftpipe {

bool names_axes(const FftSettings& fft);
/// The axis of a signal, where one is named. Throws `UsageError` if several are.
std::optional<int> single_axis(const FftSettings& fft);
/// Indexes into the input's `numpy_order`. By default, `default_axis`.
std::vector<std::size_t> axes_of(const FftSettings& fft, const SourceInfo& input, Role role);
/// Throws `UsageError` unless the lengths suit this many transformed axes.
void check_lengths(const FftSettings& fft, std::size_t axis_count);
/// For the `index`th transformed axis, which by default has the length `natural`.
std::uint64_t length_along(const FftSettings& fft, std::size_t index, std::uint64_t natural);
ValueChoice value_of(const FftSettings& fft);

/// Throws `UsageError` for settings that a line plot cannot show.
void check_fft_plot(const FftSettings& fft, const JobOptions& options);
/// Decibels by default, in rising frequency, and one side of a real signal's spectrum.
FftSettings as_plotted(FftSettings fft, bool complex_signal);
/// Makes a line plot the output of a task that transforms a whole {sample, channel} signal.
void plot_fft(Task& task, const FftSettings& fft, const TaskSetup& setup);

Task fft_task(std::unique_ptr<Source> source, const FftSettings& fft, const TaskSetup& setup);
Task ifft_task(std::unique_ptr<Source> source, const FftSettings& fft, const TaskSetup& setup);

}  // namespace fftpipe
