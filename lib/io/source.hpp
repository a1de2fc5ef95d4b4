#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/array_info.hpp"
#include "core/scratch.hpp"
#include "fftpipe/error.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe {

enum class SourceKind { audio, raw, array, text, stream };

/// A radio's centre frequency, from a sample on.
struct Tuning {
    std::uint64_t first_sample = 0;
    double frequency = 0;
};

/// What a table's headings say of a channel. Either may be empty.
struct ChannelHeading {
    std::string name;
    std::string unit;
};

struct SourceInfo {
    std::string name;  ///< for messages: the path, or "standard input"
    SourceKind kind = SourceKind::raw;
    /// The first dimension's size is exact or unknown, never a guess. It and the parameters'
    /// `signal_length` are final once `read` has returned 0.
    ArrayInfo array;
    /// The array held integers, which were converted without rescaling.
    bool unscaled_integers = false;
    /// A guess at the first dimension, fit for progress and the choice of a device only.
    std::optional<std::uint64_t> size_hint;
    /// In order, where the input states them. The array has the first, until `select_signal` chooses.
    std::vector<Tuning> tunings;
    /// One for each channel, or none.
    std::vector<ChannelHeading> headings;
    /// The time of the first sample, in seconds. It is 0 unless a time column or a selection starts later.
    double origin = 0;
};

/// `info`, with its length and any guess at that changed by `resize`. An unknown length stays so.
template <typename Resize>
SourceInfo resized(SourceInfo info, const Resize& resize) {
    std::uint64_t& size = info.array.dimensions.front().size;
    if (size != unknown_size) size = resize(size);
    if (info.size_hint) info.size_hint = resize(*info.size_hint);
    return info;
}

/// Thrown by `Source::read` where a signal goes on with another rate, type or number of channels. The source
/// then describes and gives the rest, for a reader that can convert it.
class FormatChange : public Error {
public:
    FormatChange(const std::string& message, std::uint64_t samples) : Error(message), samples_(samples) {}
    /// The length of the part that has ended.
    std::uint64_t samples() const { return samples_; }

private:
    std::uint64_t samples_;
};

class Source {
public:
    virtual ~Source() = default;
    virtual const SourceInfo& info() const = 0;
    /// Fills `buffer` with whole steps of the first dimension, and returns the bytes written: 0 at the end.
    /// It waits for the first step, and returns early rather than wait long for more of a live input.
    /// Values are finite; NaN, infinity, damage and an input with no values throw `Error`.
    virtual std::size_t read(std::span<std::byte> buffer) = 0;
    /// Passes over up to `steps` steps, as far as that is cheaper than reading them, and returns their
    /// number.
    virtual std::uint64_t skip(std::uint64_t /*steps*/) { return 0; }
};

/// The start of `buffer` that holds `steps` steps, or as many whole ones as fit.
std::span<std::byte> at_most(std::span<std::byte> buffer, std::uint64_t steps, std::size_t step_bytes);

/// One read into `memory`, of up to `steps` steps and no more than is worth handling at once.
std::span<const std::byte> read_some(Source& source, Scratch& memory, std::uint64_t steps = unknown_size);

/// A real or complex {sample, channel} signal of unknown length. Its NumPy shape is (channels, samples), or
/// (samples,) for one channel.
ArrayInfo signal_array(SampleType type, std::uint64_t channels, std::optional<double> rate);

struct InputOptions {
    /// A raw type, "text", or empty to go by the extension and the content.
    std::string from;
    /// For raw input and for text whose commas could be decimal ones.
    std::optional<std::uint32_t> channels;
    /// A raw source only reports it: whoever knows the row length regroups.
    std::optional<Layout> layout;
    std::optional<double> rate;
    /// The true rate, whatever the input states.
    std::optional<double> forced_rate;
    /// A name or a number from 1, or empty for all.
    std::string column;
    /// Integers of over 24 bits arrive as f64, not f32.
    bool f64 = false;
    /// A radio's complex 8-bit samples arrive as s8 or u8, not s16. Only frames can be made of those.
    bool keep_bytes = false;
    /// Two channels are one complex signal.
    bool iq = false;
    /// The true centre frequency of complex input.
    std::optional<double> centre;
};

}  // namespace fftpipe
