#pragma once

#include "pipeline/feed/views.hpp"
#include "pipeline/run/job.hpp"

namespace fftpipe {

/// Stands for `--length pow2`.
constexpr std::uint64_t next_power_of_two = 0;

/// The options of `fft` and `ifft` that were given. Each wins over the input's parameters.
struct FftOptions {
    /// -n, in samples of the signal.
    std::optional<std::uint64_t> frame;
    /// One for all transformed axes, or one for each.
    std::vector<std::uint64_t> lengths;
    std::vector<int> axes;
    bool all_axes = false;
    bool real = false;
    bool shift = false;
    std::optional<Norm> norm;
    ValueChoice value;
    std::optional<double> floor;

    bool names_axes() const { return all_axes || !axes.empty(); }
    /// The axis of a signal, where one is named. Throws `UsageError` if several are.
    std::optional<int> single_axis() const;
    /// Indexes into the input's `numpy_order`. By default, `default_axis`.
    std::vector<std::size_t> axes_of(const SourceInfo& input, Role role) const;
    /// Throws `UsageError` unless `lengths` suit this many transformed axes.
    void check_lengths(std::size_t axis_count) const;
    /// For the `index`th transformed axis, which without `--length` has the length `natural`.
    std::uint64_t length_of(std::size_t index, std::uint64_t natural) const;
};

Task fft_task(std::unique_ptr<Source> source, const FftOptions& fft, const JobOptions& options,
              Reporter& reporter);
Task ifft_task(std::unique_ptr<Source> source, const FftOptions& fft, const JobOptions& options,
               Reporter& reporter);

}  // namespace fftpipe
