// Ways to look at an input of any shape and order: as a signal, or as frames of spectra.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "signal/selection.hpp"

namespace fftpipe {

/// The index into `numpy_order` for an `axis`, which may be negative.
std::size_t numpy_axis(const SourceInfo& input, int axis);

/// The axis that has `role`, or else the last that is longer than 1.
std::size_t default_axis(const ArrayInfo& array, Role role);

/// Whether it flows as {sample, channel}.
bool is_signal(const ArrayInfo& array);

/// The dimensions that the engine takes as one of channels. An array may have several.
class Channels {
public:
    Channels() = default;
    /// Those of `input` that are longer than 1, other than `taken`, in NumPy's order. Their sizes must be
    /// known. Throws `Error` if they hold more channels than the engine counts.
    Channels(const SourceInfo& input, const std::vector<std::size_t>& taken);

    const std::vector<std::size_t>& source_dimensions() const { return source_dimensions_; }
    std::uint32_t count() const;

    /// Makes `output` flow as {outer, channels..., inner}, either of which may be missing. NumPy sees
    /// (channels..., outer, inner), and no channel axis for one channel.
    void shape(ArrayInfo& output, const std::optional<Dimension>& outer,
               const std::optional<Dimension>& inner) const;

private:
    std::vector<std::size_t> source_dimensions_;
    std::vector<std::uint64_t> sizes_;
};

struct View {
    std::unique_ptr<Source> source;
    Channels channels;

    const SourceInfo& info() const { return source->info(); }
};

/// As {sample, channel} along `axis` or the default one, with the selection applied.
View view_as_signal(std::unique_ptr<Source> source, std::optional<int> axis, const Selection& selection,
                    Reporter& reporter);

/// As {frame, channel, bin}, given those dimensions of the source.
View view_as_spectra(std::unique_ptr<Source> source, std::optional<std::size_t> frame, std::size_t bin);

}  // namespace fftpipe
