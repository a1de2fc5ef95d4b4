// Signals for the tests of filters, in long double.
#pragma once

#include <algorithm>
#include <complex>

#include "cli/shell.hpp"

namespace fftpipe::test {

using Exact = std::complex<long double>;
using ExactSignal = std::vector<Exact>;

/// Noise that f32 holds exactly.
struct NoiseArray {
    NoiseArray(std::uint64_t channels, std::uint64_t samples, bool complex, std::uint64_t seed)
        : file{.type = complex ? "<c8" : "<f4",
               .shape = {channels, samples},
               .numbers = white_noise(channels * samples * (complex ? 2 : 1), seed)},
          rows(channels) {
        const std::vector<float>& numbers = file.numbers;
        for (std::size_t i = 0; i < channels * samples; ++i)
            rows[i / samples].push_back(complex ? Exact(numbers[2 * i], numbers[2 * i + 1]) : numbers[i]);
    }

    /// One row serves every channel.
    const ExactSignal& row(std::size_t channel) const { return rows[channel % rows.size()]; }

    NpyFile file;
    std::vector<ExactSignal> rows;
};

/// Raw output, with its channels interleaved.
inline ExactSignal values_in(const std::string& bytes, bool complex, bool f64) {
    const std::vector<float> floats = numbers_of<float>(bytes);
    const std::vector<double> numbers =
        f64 ? numbers_of<double>(bytes) : std::vector<double>(floats.begin(), floats.end());
    ExactSignal values;
    for (std::size_t i = 0; i < numbers.size(); i += complex ? 2 : 1)
        values.emplace_back(numbers[i], complex ? numbers[i + 1] : 0);
    return values;
}

/// The L2 norm of the differences over that of the exact values.
class ErrorSum {
public:
    void add(Exact found, Exact exact) {
        error_ += std::norm(found - exact);
        size_ += std::norm(exact);
    }
    double relative() const { return static_cast<double>(std::sqrt(error_ / size_)); }

private:
    long double error_ = 0;
    long double size_ = 0;
};

}  // namespace fftpipe::test
