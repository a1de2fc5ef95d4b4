#pragma once

#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe {

/// What people run all day, and so gets specialised programs. Each costs the build about a second.
/// A program also serves any other window, hop, scale, filter bank, number of bands and FIR filter of its
/// block.
std::vector<FftProblem> usual_problems();

}  // namespace fftpipe
