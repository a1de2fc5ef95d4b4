// What a launch's program is made of: the defines of kernels/parameters.h, then fixed files from kernels/.
#pragma once

#include <string>
#include <vector>

#include "plan/launch.hpp"

namespace fftpipe {

struct ProgramDefines {
    /// Launches with equal defines and the same kernel share a program.
    std::string text;
    /// What a general program reads in place of literals.
    std::vector<std::int32_t> arguments;
};

ProgramDefines program_defines(const Launch& launch, const FftProblem& problem);

/// The files up to the function `entry`, after SMALL_TWIDDLES. Those are not among the defines, which
/// identify a program, since their last bits depend on the C library.
std::string entry_source(const Launch& launch, const FftProblem& problem);

/// All of the program, for an OpenCL driver.
std::string program_source(const Launch& launch, const FftProblem& problem);

}  // namespace fftpipe
