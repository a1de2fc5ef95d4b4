#pragma once

#include "dsp/recipe.hpp"
#include "run/task.hpp"

namespace fftpipe {

/// Whether the recipe has arithmetic after the logarithm, which a floor or a mean over the whole clip keeps
/// off the device.
bool needs_finishing(const ValueRecipe& recipe);

/// That arithmetic, on frames of `channels` rows of `bands` levels. If the cepstrum takes the energy, that
/// ends each row. They arrive as f64 if `result` is f64, and else as f32. With a floor or a normalization
/// nothing is passed on until the end, and the levels wait in a spool.
Stage finish_levels(const ValueRecipe& recipe, std::size_t channels, std::size_t bands, Scalar result);

}  // namespace fftpipe
