// What a launch's program is made of: a header of numbers, then fixed files from kernels/.
#pragma once

#include <string>
#include <vector>

#include "plan/launch.hpp"

namespace fftpipe {

std::string program_header(const Launch& launch, const FftProblem& problem);

std::vector<const char*> program_files(const Launch& launch);

}  // namespace fftpipe
