#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/array_info.hpp"
#include "core/reporter.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

enum class SourceKind { audio, raw, array, text, stream };

/// A radio's centre frequency, from a sample on.
struct Tuning {
    std::uint64_t first_sample = 0;
    double frequency = 0;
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
};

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

/// A real or complex {sample, channel} signal of unknown length. Its NumPy shape is (channels, samples), or
/// (samples,) for one channel.
ArrayInfo signal_array(SampleType type, std::uint64_t channels, std::optional<double> rate);

struct InputOptions {
    /// `--from`: a raw type, "text", or empty to go by the extension and the content.
    std::string from;
    /// `--channels`, for raw input and for text whose commas could be decimal ones.
    std::optional<std::uint32_t> channels;
    /// `--input-layout`. A raw source only reports it: whoever knows the row length regroups.
    std::optional<Layout> layout;
    /// `--rate`
    std::optional<double> rate;
    /// `--force-rate`: the true rate, whatever the input states.
    std::optional<double> forced_rate;
    /// `--column`: a name or a number from 1, or empty for all.
    std::string column;
    /// `--precision f64`: integers of over 24 bits arrive as f64, not f32.
    bool f64 = false;
};

/// Opens a file of any kind, or standard input for "-". It may be called from many threads at once.
/// Audio, raw and SigMF input and the columns of text are {sample, channel} signals.
/// `reporter` must outlive the source.
std::unique_ptr<Source> open_source(const std::string& path, const InputOptions& options, Reporter& reporter);

/// Every file that opening `path` would read, `path` first. Some may not exist. Only SigMF metadata is read
/// to tell, and a bad file is no error.
std::vector<std::string> files_read_for(const std::string& path);

/// Whether `path` ends in an audio, video, raw-type or .sigmf-meta extension, in any letter case. Only a .ts
/// or .mts file is read to tell.
bool has_signal_extension(const std::string& path);

}  // namespace fftpipe
