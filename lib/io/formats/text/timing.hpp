// The rate of a table, from its times or from a setting above it.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "io/formats/text/axes.hpp"

namespace fftpipe::text {

/// The rate of the picked values, by the times among `axes` or else by a setting above the table. Where
/// those times are uneven, it replaces the kept rows by even ones.
std::optional<double> find_rate(Table& table, std::vector<Trend> axes, const Picks& picks);

/// `rate`, or the whole number within a share `tolerance` of it.
inline double tidied(double rate, double tolerance = 1e-12) {
    return std::abs(rate - std::round(rate)) <= tolerance * rate ? std::round(rate) : rate;
}

}  // namespace fftpipe::text
