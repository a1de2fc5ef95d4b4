// Power spectra that the device reduces over runs of frames: what pictures, psd and transfer share.
#pragma once

#include "commands/common/frames.hpp"

namespace fftpipe {

void refuse_f16_powers(const JobOptions& options);

/// Powers as {pooled frame, channel, bin}. The caller calls `pool_frames` and adds what consumes them.
Task begin_pooled_task(View signal, const Framing& framing, const TaskSetup& setup);

/// A power of two of frames: enough to spare the host, and few enough that a chunk holds several pools.
std::uint64_t largest_pool(const Framing& framing, std::uint32_t channels);

/// Has the device reduce each `frames` frames to one.
void pool_frames(Task& task, Pooling pooling, std::uint64_t frames);

/// Calls `take` with each run of `width` numbers, as a span of floats or doubles.
template <typename Take>
void for_each_row(std::span<const std::byte> bytes, Scalar scalar, std::size_t width, Take take) {
    const auto walk = [&](const auto* numbers) {
        for (std::size_t i = 0; i < bytes.size() / sizeof *numbers; i += width)
            take(std::span(numbers + i, width));
    };
    if (scalar == Scalar::f64) return walk(reinterpret_cast<const double*>(bytes.data()));
    walk(reinterpret_cast<const float*>(bytes.data()));
}

template <typename Real>
void add_row(std::span<double> sums, std::span<const Real> row) {
    for (std::size_t i = 0; i < row.size(); ++i) sums[i] += row[i];
}

}  // namespace fftpipe
