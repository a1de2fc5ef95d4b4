// The calibration of levels, and how frames are combined: what psd, spectrogram and fft share.
#pragma once

#include "commands/common/job_settings.hpp"

namespace fftpipe {

/// In decibels. Filters have one too.
void describe_gain(OptionList& options, const std::string& help, double& gain);

/// `gain` and `unit`, under the list's present heading.
void describe_levels(OptionList& options, LevelSettings& levels);
inline bool calibrates(const LevelSettings& levels) {
    return levels.gain != 0 || !levels.unit.empty();
}

/// What the gain multiplies a power by.
double power_factor(const LevelSettings& levels);

/// The unit, or else `usual`, for a picture or a terminal: it has no control characters.
std::string unit_label(const LevelSettings& levels, const std::string& usual);
/// A column's heading: `quantity` and the unit, as in level_dB_SPL, or else `usual`.
std::string unit_heading(const LevelSettings& levels, const std::string& quantity, const std::string& usual);

/// Has the device apply the gain to all that it stores, the floor of a logarithm too, and puts the unit into
/// the output's heading. It follows `choose_value`.
void calibrate(Task& task, const LevelSettings& levels);

/// `average`, whose default is `usual`: `sum` for the mean, or `max`.
void describe_average(OptionList& options, std::string& average, Pooling usual);
Pooling pooling_of(const std::string& average, Pooling usual);

}  // namespace fftpipe
