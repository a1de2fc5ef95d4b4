#include "commands/common/pooled_power.hpp"

#include <algorithm>
#include <bit>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

void refuse_f16_powers(const JobOptions& options) {
    if (options.precision == Scalar::f16)
        throw UsageError(spelled("powers span more than f16 can hold; use `precision` f32 or f64"));
}

Task begin_pooled_task(View signal, const Framing& framing, const TaskSetup& setup) {
    Task task = begin_stft_task(std::move(signal), framing, setup);
    choose_value(task, value_called("power"));
    end_task(task, setup.reporter);
    return task;
}

std::uint64_t largest_pool(const Framing& framing, std::uint32_t channels) {
    // A core takes a whole pool of frames that fit a tile, so a chunk must hold many. Longer frames are each
    // spread over the cores, and small pools would leave their sums to the host's one writer.
    const std::uint64_t most_samples = framing.length <= 32768 ? 1 << 17 : 1 << 21;
    const std::uint64_t samples = std::max(framing.length, framing.hop) * channels;
    return std::bit_floor(std::clamp<std::uint64_t>(most_samples / samples, 1, 32));
}

void pool_frames(Task& task, Pooling pooling, std::uint64_t frames) {
    task.pool = frames;
    // Pools of one would only be copied.
    if (frames > 1) task.problem.store.pooling = pooling;
}

}  // namespace fftpipe
