// Transforms by their definitions, on f32 numbers of which two make a complex value.
#pragma once

#include <complex>
#include <numbers>
#include <vector>

namespace fftpipe::test {

/// The first `bins` bins of each row of `length` values.
inline std::vector<float> dft_of_rows(const std::vector<float>& numbers, bool complex, std::size_t length,
                                      std::size_t bins) {
    const std::size_t parts = complex ? 2 : 1;
    std::vector<float> spectra;
    for (std::size_t start = 0; start < numbers.size(); start += parts * length) {
        for (std::size_t bin = 0; bin < bins; ++bin) {
            std::complex<double> sum;
            for (std::size_t j = 0; j < length; ++j) {
                const float* const value = &numbers[start + parts * j];
                const double turns = static_cast<double>(j * bin % length) / static_cast<double>(length);
                sum += std::complex<double>(value[0], complex ? value[1] : 0) *
                       std::polar(1.0, -2 * std::numbers::pi * turns);
            }
            spectra.insert(spectra.end(), {static_cast<float>(sum.real()), static_cast<float>(sum.imag())});
        }
    }
    return spectra;
}

/// Swaps the axes of a matrix whose values are `parts` numbers each.
inline std::vector<float> swap_axes(const std::vector<float>& numbers, std::size_t columns,
                                    std::size_t parts = 1) {
    const std::size_t rows = numbers.size() / parts / columns;
    std::vector<float> swapped(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::size_t value = i / parts;
        swapped[(value % columns * rows + value / columns) * parts + i % parts] = numbers[i];
    }
    return swapped;
}

}  // namespace fftpipe::test
