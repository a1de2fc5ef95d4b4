#include "dsp/dct.hpp"

#include <cmath>
#include <numbers>

namespace fftpipe {

std::vector<double> dct_matrix(std::size_t inputs, std::size_t outputs) {
    const auto size = static_cast<double>(inputs);
    std::vector<double> matrix(inputs * outputs);
    for (std::size_t i = 0; i < inputs; ++i) {
        for (std::size_t k = 0; k < outputs; ++k) {
            const double angle = std::numbers::pi * static_cast<double>(k * (2 * i + 1)) / (2 * size);
            matrix[i * outputs + k] = std::sqrt((k == 0 ? 1 : 2) / size) * std::cos(angle);
        }
    }
    return matrix;
}

}  // namespace fftpipe
