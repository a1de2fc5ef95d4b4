// What a flow of values means. Sources report it, and sinks are opened with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/dimension.hpp"
#include "fftpipe/problem.hpp"

namespace fftpipe {

struct SampleType {
    Scalar scalar = Scalar::f32;
    bool complex = false;

    std::size_t bytes() const { return size_of(scalar) * (complex ? 2 : 1); }
    bool operator==(const SampleType&) const = default;
};

/// What the positions along an axis count.
enum class Unit { none, samples, seconds, cycles_per_sample, hertz };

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

    /// The axis that the `index`th transform makes.
    Dimension bins(std::size_t index) const {
        return Dimension::bins(lengths[index], real && index + 1 == lengths.size(), shift);
    }
    /// That of `stft`, or the consecutive frames of `fft`.
    Framing frames() const {
        return framing.value_or(Framing{.length = input_sizes.front(), .remainder = Remainder::zero_padded});
    }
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
    /// Of the signal that the values are, or were made from.
    std::optional<double> rate;
    double centre_frequency = 0;
    /// Whether 1.0 is full scale, as in audio, raw and SigMF input.
    bool full_scale = false;
    /// The u8 value that stands for 0, as in `LoadStage`.
    double zero = 128;
    /// Set on every spectrum, real-valued ones too.
    std::optional<TransformParameters> parameters;
    /// The heading of real values in a table, such as "db".
    std::string value_name = "value";
    /// A .npy file gets C order, as feature loaders expect, even where Fortran order would spare a
    /// transposition.
    bool c_order = false;

    std::vector<std::uint64_t> sizes() const;
    std::vector<std::uint64_t> numpy_shape() const;
    /// The bytes of one step of the first dimension.
    std::uint64_t step_bytes() const;
    /// The index of the first dimension that has `role`.
    std::optional<std::size_t> find(Role role) const;
    std::size_t rank() const { return numpy_order.size(); }
    /// Whether `dimensions[index]` is an axis of NumPy's shape.
    bool in_shape(std::size_t index) const;
    /// The dimension that NumPy counts as `axis`.
    Dimension& along(std::size_t axis) { return dimensions[numpy_order[axis]]; }
    const Dimension& along(std::size_t axis) const { return dimensions[numpy_order[axis]]; }
    /// Swaps NumPy's last two axes. The flow stays as it is.
    void transpose();
    /// Adds a dimension that is the slowest of the flow, and NumPy's first.
    void prepend(const Dimension& dimension);

    Unit unit_of(const Dimension& dimension) const;
    /// Where an entry lies, in that unit. Frequencies include the centre frequency.
    double position(const Dimension& dimension, std::uint64_t index) const;
    std::vector<double> positions(const Dimension& dimension) const;
    /// The entries a second: frames have the rate over their hop, and bins have none.
    std::optional<double> rate_along(const Dimension& dimension) const;
    /// Gives the frames and bins their grids from the parameters, which is all that files store.
    void restore_grids();
    /// Copies the signal's length from a source that has ended, if both have parameters.
    void take_signal_length(const ArrayInfo& ended);
};

}  // namespace fftpipe
