// The tables of Bluestein's algorithm and of FIR filters.
#pragma once

#include "plan/tables.hpp"

namespace fftpipe {

Table chirp_table(const Launch& launch, const FftProblem& problem);

/// The problem's filters, or else Bluestein's, for a device to transform.
Table filter_table(const Launch& launch, const FftProblem& problem);

}  // namespace fftpipe
