#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace fftpipe {

/// A weight at a position from 0 to 1.
using WindowShape = std::function<double(double)>;

WindowShape kaiser_window(double beta);

/// As `window` spells them.
std::vector<std::string> window_names();

/// `scipy.signal.get_window(name, length, fftbins=not symmetric)`. Kaldi's povey is always symmetric.
/// Throws `UsageError` for an unknown name.
std::vector<double> make_window(const std::string& name, std::uint64_t length, bool symmetric = false);

/// `window` in the middle of `length` zeros, as `librosa.util.pad_center` puts it.
std::vector<double> centred_in(const std::vector<double>& window, std::uint64_t length);

/// The sum of the weights, which scales a tone's amplitude, and that of their squares, which scales noise
/// power.
double window_sum(std::span<const double> window);
double window_energy(std::span<const double> window);

/// Whether frames at this hop give every sample some weight, as `scipy.signal.check_NOLA`.
bool can_be_inverted(const std::vector<double>& window, std::uint64_t hop);

}  // namespace fftpipe
