// What a flow of values means. Sources report it, and sinks are opened with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe {

struct SampleType {
    Scalar scalar = Scalar::f32;
    bool complex = false;

    std::size_t bytes() const { return size_of(scalar) * (complex ? 2 : 1); }
    bool operator==(const SampleType&) const = default;
};

/// `other` is an axis of a bare array, or one that a transform left alone.
enum class Role { sample, frame, channel, bin, band, other };

constexpr std::uint64_t unknown_size = ~std::uint64_t{0};

struct Dimension {
    Role role = Role::other;
    std::uint64_t size = 0;
};

enum class Padding { zeros, reflect, none };

struct Framing {
    std::uint64_t hop = 0;
    std::uint64_t window_length = 0;
    std::string window;  ///< as `--window` spells it
    Padding padding = Padding::zeros;
};

/// All that the inverse needs to undo `fft` or `stft`.
struct TransformParameters {
    /// The transformed axes as NumPy counts them in the result, and the length of each.
    std::vector<std::size_t> axes;
    std::vector<std::uint64_t> lengths;
    /// The size of each of those axes before padding or cropping.
    std::vector<std::uint64_t> input_sizes;
    /// Where the signal was cut into frames: its samples a channel. Known once the input has ended.
    std::optional<std::uint64_t> signal_length;
    bool real = false;  ///< the last of `axes` holds length / 2 + 1 bins
    bool complex_signal = false;
    bool shift = false;
    Norm norm = Norm::backward;
    std::optional<Framing> framing;  ///< set by `stft`
};

struct ArrayInfo {
    SampleType type;
    /// `block` splits each run of the last dimension into its real and its imaginary parts.
    Layout layout = Layout::interleaved;
    /// In the order that the values flow, slowest first. Only the first may have `unknown_size`.
    /// A signal is {sample, channel}, and its spectra are {frame, channel, bin}.
    std::vector<Dimension> dimensions;
    /// Indexes into `dimensions`, in the order of NumPy's shape. Dimensions of size 1 may be left out.
    std::vector<std::size_t> numpy_order;
    std::optional<double> rate;
    double centre_frequency = 0;
    /// Whether 1.0 is full scale, as in audio, raw and SigMF input.
    bool full_scale = false;
    /// Set on every spectrum, real-valued ones too: the frequencies of its bins follow from them.
    std::optional<TransformParameters> parameters;
    /// In hertz, one for each step of a `band` dimension. Empty where bands have none, as cepstral ones.
    std::vector<double> band_frequencies;
    /// The heading of real values in a table, such as "db".
    std::string value_name = "value";

    std::vector<std::uint64_t> sizes() const;
    std::vector<std::uint64_t> numpy_shape() const;
    /// The bytes of one step of the first dimension.
    std::uint64_t step_bytes() const;
    /// The index of the first dimension that has `role`.
    std::optional<std::size_t> find(Role role) const;
};

}  // namespace fftpipe
