// The settings of each command. A member is the command's option of that name, and takes the same numbers and
// words; what is left empty has the option's default. `make_job` throws `UsageError` for wrong ones.
#pragma once

#include "fftpipe/job.hpp"

namespace fftpipe {

/// Each struct describes its members to one of these, for the checks, the command line and the manual.
class OptionList;

/// What all commands share. The inverse transforms select no part of their input.
struct JobSettings {
    std::string from;
    std::optional<std::uint32_t> channels;
    std::string input_layout;
    std::optional<double> rate;
    std::optional<double> force_rate;
    std::string column;

    std::optional<double> start;
    std::optional<double> duration;
    std::optional<std::uint32_t> channel;
    bool mono = false;
    std::optional<double> resample;

    std::string to;
    std::string layout;
    std::string bits;
    std::string precision;
    std::string schedule;
    std::string outer_radix;

    bool iq = false;
    std::optional<double> center;
};

/// The settings of these names as times, in seconds. Each stands in place of its count of samples, and
/// becomes the nearest one at the signal's rate.
struct FrameTimes {
    std::optional<double> n;
    std::optional<double> win_length;
    std::optional<double> hop;
};

struct FrameSettings {
    std::optional<std::uint64_t> n;
    std::optional<std::uint64_t> win_length;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    std::optional<std::string> pad;
    FrameTimes seconds;
};

struct PlotSettings {
    /// The width and the height.
    std::vector<std::uint64_t> size;
    std::string scale;
    std::optional<double> range;
    std::optional<std::string> title;
    /// With `range`, the upper end of the scale: LO:HI is a range of HI - LO under a top of HI.
    std::optional<double> top;
};

/// A calibration.
struct LevelSettings {
    /// In decibels.
    double gain = 0;
    std::string unit;
};

/// `fft`, or with `inverse` `ifft`.
struct FftSettings {
    static constexpr std::uint64_t pow2 = 0;

    bool inverse = false;
    std::optional<std::uint64_t> n;
    /// One for all transformed axes, or one for each.
    std::vector<std::uint64_t> length;
    bool real = false;
    std::vector<int> axis;
    bool all_axes = false;
    std::string norm;
    std::string value;
    std::optional<double> floor;
    bool shift = false;
    /// Only its `n`.
    FrameTimes seconds;
    std::optional<std::string> window;
    LevelSettings levels;
    PlotSettings plot;

    void describe(OptionList& options, JobSettings& shared);
};

struct StftSettings {
    FrameSettings frames;
    std::string value;
    std::optional<double> floor;
    std::optional<int> axis;

    void describe(OptionList& options, JobSettings& shared);
};

struct IstftSettings {
    FrameSettings frames;
    std::optional<std::uint64_t> length;

    void describe(OptionList& options, JobSettings& shared);
};

struct SpectrogramSettings {
    /// Of samples that do not state them, such as those pushed into a `Spectrogram`.
    double rate = 0;
    std::uint32_t channels = 1;
    /// A name, or the path of a file. What else is set wins over it.
    std::string preset;
    /// `n` and `win_length`.
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> window_length;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    std::optional<std::string> pad;
    std::optional<std::uint32_t> mel;
    std::optional<double> fmin;
    std::optional<double> fmax;
    std::optional<std::uint32_t> mfcc;
    std::optional<double> top_db;
    std::string mel_scale;
    std::string mel_norm;
    std::string value;
    std::optional<double> floor;
    std::optional<int> axis;
    PlotSettings plot;
    std::string colormap;
    bool bare = false;
    bool live = false;
    std::optional<double> every;
    FrameTimes seconds;
    LevelSettings levels;
    std::string average;
    std::optional<double> pad_to;
    std::optional<double> chunk;

    void describe(OptionList& options, JobSettings& shared);
};

struct PsdSettings {
    std::optional<std::uint64_t> n;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    bool detrend = false;
    std::string scaling;
    std::string value;
    std::optional<double> floor;
    std::optional<std::uint32_t> peaks;
    std::optional<double> fmin;
    std::optional<double> fmax;
    std::optional<int> axis;
    PlotSettings plot;
    /// Its `n` and `hop`.
    FrameTimes seconds;
    LevelSettings levels;
    std::string average;
    std::optional<double> every;
    std::string bands;
    std::string weight;
    bool distortion = false;
    /// The option `plot`.
    bool in_terminal = false;

    void describe(OptionList& options, JobSettings& shared);
};

struct ConvolveSettings {
    /// A path. A job reads it once, when it first runs.
    std::string with;
    std::optional<std::uint32_t> with_channel;
    std::string mode;
    double gain = 0;
    std::optional<int> axis;

    void describe(OptionList& options, JobSettings& shared);
};

struct CorrelateSettings {
    /// A path. A job reads it once, when it first runs.
    std::string with;
    std::optional<std::uint32_t> with_channel;
    std::optional<double> max_lag;
    std::optional<std::uint32_t> peaks;
    double gain = 0;
    std::optional<int> axis;
    /// Its `size` and `title`.
    PlotSettings plot;

    void describe(OptionList& options, JobSettings& shared);
};

/// In hertz. An end that is left out is that of the spectrum.
struct FrequencyBand {
    std::optional<double> low;
    std::optional<double> high;
};

struct FilterSettings {
    std::optional<FrequencyBand> pass;
    std::optional<FrequencyBand> stop;
    std::optional<double> transition;
    bool envelope = false;
    bool baseband = false;
    double gain = 0;
    std::optional<int> axis;

    void describe(OptionList& options, JobSettings& shared);
};

struct TransferSettings {
    /// A path, which each run reads beside its input.
    std::string with;
    std::optional<std::uint32_t> with_channel;
    std::optional<std::uint64_t> n;
    std::optional<std::uint64_t> hop;
    std::optional<std::string> window;
    bool detrend = false;
    std::string value;
    std::optional<double> fmin;
    std::optional<double> fmax;
    std::optional<int> axis;
    PlotSettings plot;
    /// Its `n` and `hop`.
    FrameTimes seconds;

    void describe(OptionList& options, JobSettings& shared);
};

#pragma GCC visibility push(default)
Job make_job(const FftSettings& settings, const JobSettings& shared = {});
Job make_job(const StftSettings& settings, const JobSettings& shared = {});
Job make_job(const IstftSettings& settings, const JobSettings& shared = {});
Job make_job(const SpectrogramSettings& settings, const JobSettings& shared = {});
Job make_job(const PsdSettings& settings, const JobSettings& shared = {});
Job make_job(const ConvolveSettings& settings, const JobSettings& shared = {});
Job make_job(const CorrelateSettings& settings, const JobSettings& shared = {});
Job make_job(const FilterSettings& settings, const JobSettings& shared = {});
Job make_job(const TransferSettings& settings, const JobSettings& shared = {});
#pragma GCC visibility pop

}  // namespace fftpipe
