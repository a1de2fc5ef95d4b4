#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "io/source.hpp"

namespace fftpipe {

/// What to take of a signal. The steps run in the order of the members, as in `librosa.load`.
struct Selection {
    /// In seconds, counted as `SourceInfo::origin` is.
    std::optional<double> start;
    std::optional<double> duration;
    /// From 1.
    std::optional<std::uint32_t> channel;
    /// It has no effect beside `channel`.
    bool mono = false;
    /// To resample to, in hertz.
    std::optional<double> rate;
    /// Means and resampled values are f64 whatever the input. Without it they are f32,
    /// unless the input is f64.
    bool f64 = false;

    /// Up to this many seconds on each side of the part come with it.
    double margin = 0;
    /// The times are a segment's, from a list. Messages then name no setting.
    bool is_segment = false;

    bool any() const { return start || duration || channel || mono || rate; }
};

/// How a selection's times become samples.
std::uint64_t nearest_sample(double seconds, double rate);

/// Applies `selection` to a {sample, channel} signal. A step that would change nothing adds no work, so any
/// source passes through an empty selection. With `rate`, parts of the signal that differ in theirs are each
/// converted. `reporter` must outlive the result.
std::unique_ptr<Source> select_signal(std::unique_ptr<Source> signal, const Selection& selection,
                                      Reporter& reporter);

}  // namespace fftpipe
