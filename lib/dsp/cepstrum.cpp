#include "dsp/cepstrum.hpp"

#include <cmath>
#include <numbers>

namespace fftpipe {

std::vector<double> cepstrum_matrix(const Cepstrum& cepstrum, std::size_t bands) {
    const std::size_t count = cepstrum.coefficients;
    const auto size = static_cast<double>(bands);
    const double lifter = cepstrum.lifter;
    std::vector<double> matrix((bands + (cepstrum.energy ? 1 : 0)) * count);
    if (cepstrum.energy) matrix[bands * count] = 1;
    for (std::size_t k = cepstrum.energy ? 1 : 0; k < count; ++k) {
        const double turns = std::numbers::pi * static_cast<double>(k);
        const double lift = lifter == 0 ? 1 : 1 + lifter / 2 * std::sin(turns / lifter);
        const double scale = lift * std::sqrt((k == 0 ? 1 : 2) / size);
        for (std::size_t band = 0; band < bands; ++band)
            matrix[band * count + k] =
                scale * std::cos(turns * static_cast<double>(2 * band + 1) / (2 * size));
    }
    return matrix;
}

}  // namespace fftpipe
