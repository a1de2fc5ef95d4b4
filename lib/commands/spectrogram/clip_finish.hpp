#pragma once

#include "dsp/recipe.hpp"
#include "run/task.hpp"

namespace fftpipe {

/// Whether the recipe has steps after the logarithm, which a floor over the whole clip keeps off the device.
bool needs_finishing(const ValueRecipe& recipe);

/// Those steps, on frames of `channels` rows of `width` levels. They arrive as f64 if `result` is f64, and
/// else as f32. With a floor nothing is passed on until the end, and the levels wait in a spool.
Stage finish_levels(const ValueRecipe& recipe, std::size_t channels, std::size_t width, Scalar result);

}  // namespace fftpipe
