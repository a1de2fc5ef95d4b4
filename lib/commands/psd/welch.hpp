// What becomes of Welch's average. Each takes the mean of |X|^2, as doubles by channel and bin, in one write.
#pragma once

#include "io/output_file.hpp"
#include "pipeline/summaries/psd.hpp"

namespace fftpipe {

struct Welch {
    PsdOptions options;
    const SourceInfo* signal = nullptr;
    FrameRecipe recipe;

    std::uint64_t channels() const { return signal->array.dimensions.back().size; }
    std::uint64_t bins() const { return signal->array.type.complex ? recipe.length : recipe.length / 2 + 1; }
    /// Whether `--fmin` and `--fmax` let `frequency` through.
    bool keeps(double frequency) const {
        return frequency >= options.limits.lowest.value_or(frequency) &&
               frequency <= options.limits.highest.value_or(frequency);
    }
    bool crops() const { return options.limits.lowest || options.limits.highest; }
    /// Known once the signal has ended.
    std::uint64_t segments() const { return cut_of(recipe).frames_of(signal->array.dimensions.front().size); }
};

/// Passes on SciPy's values at the frequencies that are kept, as `precision`.
Stage scale_psd(const Welch& welch, Scalar precision);

std::unique_ptr<Sink> open_psd_plot(OutputFile file, const Welch& welch);

}  // namespace fftpipe
