// Results that their type cannot hold: too large, too small, or all on the floor of a logarithm.
#pragma once

#include "run/task.hpp"

namespace fftpipe {

/// The same source, which keeps `peak` up to date.
std::unique_ptr<Source> watch_peak(std::unique_ptr<Source> source, const InputPeak& peak);

/// Throws at a number that has become infinite or NaN.
Stage refuse_overflow(Scalar scalar, const std::string& input_name);

/// Judges the device's results at the end, unless the input was silence. Throws if they have underflowed,
/// and warns if they all lie on the floor.
Stage refuse_underflow(const StoreStage& store, const InputPeak& peak, const std::string& input_name,
                       Reporter& reporter);

/// Rounds f32 to f16. If they are `powers`, it throws at the end where many have become 0.
Stage narrow_to_f16(bool powers, const std::string& input_name);

}  // namespace fftpipe
