// What to compute, with no word on how: load | transform | store, applied to each row of a buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace fftpipe {

/// How one number is stored. The integers are for input only: s16 stands for x / 32768, s8 for x / 128, and
/// u8 for (x - `LoadStage::zero`) / 128.
enum class Scalar { s16, f16, f32, f64, s8, u8 };

/// Complex rows are re, im, re, im, or all real parts and then all imaginary parts.
enum class Layout { interleaved, block };

enum class Direction { forward, inverse };
enum class Norm { backward, ortho, forward, none };
enum class Pooling { none, sum, max };

/// What can be stored of a bin. The enumeration, its names for users and the kernels' constants all come from
/// this list, and each formula is in kernels/stages/values.cl.
#define FFTPIPE_VALUES(X) X(complex) X(magnitude) X(power) X(phase)
#define FFTPIPE_ENUMERATOR(name) name,
enum class Value { FFTPIPE_VALUES(FFTPIPE_ENUMERATOR) };
#undef FFTPIPE_ENUMERATOR

/// The kernels' shape: `group` suits GPUs and `serial` CPUs. Both run on any device.
enum class Schedule { group, serial };

constexpr std::size_t size_of(Scalar scalar) {
    if (scalar == Scalar::s8 || scalar == Scalar::u8) return 1;
    return scalar == Scalar::f64 ? 8 : scalar == Scalar::f32 ? 4 : 2;
}

struct Axis {
    /// Values along this axis in the input. They are cropped or zero-padded to fit `length`.
    std::uint64_t input_size = 0;
    /// The transform's length, as NumPy's `n`. 0 leaves the axis alone.
    std::uint64_t length = 0;

    bool operator==(const Axis&) const = default;
};

/// One output of a filter bank: the weighted sum of the bins from `first_bin` on. It may be empty.
struct Band {
    std::uint32_t first_bin = 0;
    std::vector<double> weights;

    bool operator==(const Band&) const = default;
};

/// factor * ln(max(x + offset, floor))
struct Logarithm {
    double floor = 1e-10;
    double factor = 4.342944819032518;  // decibels of power
    double offset = 0;

    bool operator==(const Logarithm&) const = default;
};

/// FIR filters, applied by overlap-save. A row is a block of a signal, and a few samples more than its result
/// needs: np.convolve(row, taps, "valid")[:hop:decimation]. So rows `hop` apart give a signal without gaps.
struct Filter {
    /// One filter after the other, and a complex tap as re, im. Shared, since they may be many.
    std::shared_ptr<const std::vector<double>> taps;
    bool complex = false;
    /// Channel c takes filter c % count.
    std::uint32_t count = 1;
    std::uint64_t decimation = 1;

    /// The taps of one filter.
    std::uint64_t length() const { return taps->size() / count / (complex ? 2 : 1); }
    bool operator==(const Filter& other) const {
        return complex == other.complex && count == other.count && decimation == other.decimation &&
               (taps == other.taps || (taps && other.taps && *taps == *other.taps));
    }
};

struct LoadStage {
    /// f64 needs f64 output.
    Scalar scalar = Scalar::f32;
    bool complex = true;
    Layout layout = Layout::interleaved;
    /// Subtract the row's mean, before the pre-emphasis and the window.
    bool remove_mean = false;
    /// x[j] -= preemphasis * x[j - 1], and x[0] against itself.
    double preemphasis = 0;
    /// The u8 that stands for 0: 128 in audio, and 127.5 from a radio.
    double zero = 128;

    bool operator==(const LoadStage&) const = default;
};

/// The steps run in the order of the members.
struct StoreStage {
    /// Scales the transform's result, on top of the norm.
    double gain = 1;
    /// A real inverse transform stores real numbers whatever this says.
    Value value = Value::complex;
    /// Replaces the bins of a magnitude or power by these sums, unless empty.
    std::vector<Band> bands;
    std::optional<Logarithm> logarithm;
    /// Reduces every `Rows::pool` frames to one, channel by channel. For real values in f32 or f64.
    Pooling pooling = Pooling::none;
    /// If not 0, the rows of an inverse transform are windowed, added up at this hop, and divided by the sum
    /// of the squared windows wherever that is not 0. The output is (frames - 1) * hop + length samples,
    /// with the channels interleaved.
    std::uint64_t overlap_hop = 0;
    Layout layout = Layout::interleaved;
    /// f16, f32 or f64. The arithmetic is f64 for f64, else f32. What overflows becomes infinite.
    Scalar scalar = Scalar::f32;
    /// Each row x has a partner y (see `Rows`), and the output is four rows of bins: |X|^2, |Y|^2, and the
    /// real and the imaginary part of conj(X) Y. For powers that are summed, with no bands or logarithm.
    bool cross_spectra = false;
    /// A magnitude is sqrt(|X|^2 + this), as vocoders take it.
    double power_offset = 0;

    bool operator==(const StoreStage&) const = default;
};

struct FftProblem {
    /// The shape of one row, slowest axis first. Most problems have one axis; windows, per-frame steps,
    /// bands, pooling and overlap-add need that.
    std::vector<Axis> axes;
    Direction direction = Direction::forward;
    /// The axis whose spectrum is only its length / 2 + 1 first bins, as in `rfftn` and `irfftn`.
    std::optional<std::size_t> real_axis;
    Norm norm = Norm::backward;
    /// `fftshift` the output of a forward transform, or undo it on the input of an inverse one.
    /// The real axis is never shifted.
    bool shift = false;
    /// Weights for the input of a forward transform (`input_size` of them), or for the overlap-add of an
    /// inverse one (`length`). Empty for none.
    std::vector<double> window;
    LoadStage load;
    StoreStage store;

    /// The length is unlikely to come again: use kernels that all lengths share, rather than compile for it,
    /// unless they would take much more memory.
    bool one_off = false;
    /// By default, the one that suits the device.
    std::optional<Schedule> schedule;
    /// For a power of two: a tile of 1024, then radix-4 passes and at most one of radix 2.
    bool classic = false;
    /// Stores the bins of a plain complex transform as X[0::split], X[1::split] and so on, which saves a long
    /// one a transpose. It divides the length, into rows that fit a tile.
    std::uint32_t split = 1;

    /// Takes the transform's place. The output is a signal with interleaved channels, real if the input and
    /// the taps are. Of the stages, only the types, `gain` and a complex result's `value` apply.
    std::optional<Filter> filter;

    bool operator==(const FftProblem&) const = default;
};

/// Which rows of a buffer to transform. Distances count input values, a complex one as one.
/// The output is dense: frame by frame, and within a frame channel by channel.
/// A row's result never depends on the other rows or on their number.
struct Rows {
    std::uint64_t frames = 1;
    std::uint32_t channels = 1;
    /// From a frame to the next. 0 stands for dense rows in the output's order.
    std::uint64_t hop = 0;
    /// From a channel to the next, where `hop` is given. With 0, all channels read the same input.
    std::uint64_t channel_stride = 0;
    /// Frames to a pooled frame. The last one may have fewer.
    std::uint64_t pool = 1;
    /// For cross spectra, which need a `hop`: where the first channel's partner starts, and its own stride.
    std::uint64_t partner_offset = 0;
    std::uint64_t partner_stride = 0;
    /// u8 may have no value for 0, so it cannot always be padded. Where `hop` is given, the u8 values of each
    /// channel before `signal_begin` and from `signal_end` on count as 0. Other types ignore these.
    std::uint64_t signal_begin = 0;
    std::uint64_t signal_end = UINT64_MAX;
};

}  // namespace fftpipe
