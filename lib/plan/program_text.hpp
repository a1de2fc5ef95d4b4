// What a launch's program is made of: the defines of kernels/parameters.h, then fixed files from kernels/.
#pragma once

#include <string>

#include "plan/launch.hpp"

namespace fftpipe {

/// Launches with equal defines and the same kernel share a program.
std::string program_defines(const Launch& launch, const FftProblem& problem);

/// All of the program, as OpenCL C.
std::string program_source(const Launch& launch, const FftProblem& problem);

}  // namespace fftpipe
