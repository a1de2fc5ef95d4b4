// Options that several commands declare.
#pragma once

#include "io/limits.hpp"
#include "option.hpp"
#include "pipeline/transforms/stft.hpp"

namespace fftpipe {

/// What to take of a signal.
void declare_selection_options(OptionList& options, Selection& selection);
/// `--precision`, `--schedule` and `--outer-radix`.
void declare_engine_options(OptionList& options, JobOptions& job);

constexpr CountRange frame_lengths{1, limits::frame_length};
/// Sizes in bytes then stay far from overflow.
constexpr CountRange sample_counts{1, std::uint64_t{1} << 40};

void declare_floor_option(OptionList& options, std::optional<double>& floor, const std::string& usual);

void declare_window_option(OptionList& options, std::optional<std::string>& window);
/// `default_length` is how the help states the default of -n.
void declare_frame_options(OptionList& options, FrameOptions& frames, const std::string& default_length);
void declare_signal_axis(OptionList& options, std::optional<int>& axis);

int parse_axis(const std::string& text);

}  // namespace fftpipe
