#include "pipeline/summaries/pooled_power.hpp"

#include <algorithm>
#include <bit>

#include "fftpipe/error.hpp"

namespace fftpipe {

void refuse_f16_powers(const JobOptions& options) {
    if (options.precision == Scalar::f16)
        throw UsageError("powers span more than f16 can hold; use --precision f32 or f64");
}

Task begin_pooled_task(View signal, const FrameRecipe& recipe, Pooling pooling, const JobOptions& options,
                       Reporter& reporter) {
    refuse_f16_powers(options);
    Task task = begin_stft_task(std::move(signal), recipe, options, reporter);
    choose_value(task, {Value::power});
    task.problem.store.pooling = pooling;
    end_task(task, reporter);
    return task;
}

std::uint64_t largest_pool(const FrameRecipe& recipe, std::uint32_t channels) {
    constexpr std::uint64_t most_samples = 1 << 17;
    const std::uint64_t samples = std::max(recipe.length, framing_of(recipe).hop) * channels;
    return std::bit_floor(std::clamp<std::uint64_t>(most_samples / samples, 1, 32));
}

}  // namespace fftpipe
