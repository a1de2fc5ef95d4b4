// Pooling within the launch that transforms, so that the spectra of single frames never reach global memory.
#pragma once

#include "plan/target.hpp"

namespace fftpipe {

/// Makes `launch`, the only one of the problem's transform, do its pooling or its cross spectra too. False if
/// it cannot, or would gain nothing.
bool fuse_pooling(Launch& launch, const FftProblem& problem, const Target& target);

}  // namespace fftpipe
