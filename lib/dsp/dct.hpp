#pragma once

#include <cstddef>
#include <vector>

namespace fftpipe {

/// The first `outputs` coefficients of the orthonormal DCT-II, as a matrix with a row an input.
std::vector<double> dct_matrix(std::size_t inputs, std::size_t outputs);

}  // namespace fftpipe
