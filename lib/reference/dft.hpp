// The load stage and the transform by their definitions: a sum for each value, and no FFT.
#pragma once

#include <complex>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "reference/stored_row.hpp"

namespace fftpipe::reference {

/// The powers of one root of unity, each the product of two table entries.
class Roots {
public:
    Roots(std::uint64_t order, Direction direction);
    Complex operator[](std::uint64_t power) const;

private:
    std::uint64_t order_;
    std::vector<Complex> low_;
    std::vector<Complex> high_;
};

/// One row of the input after the load stage, ready to give any value of its transform.
class RowDft {
public:
    RowDft(const FftProblem& problem, const StoredRow& row);

    /// The value at a flat `position` of the row's result, with the shift, the norm and the gain.
    Complex operator[](std::uint64_t position) const;

    /// The terms that one value costs.
    static std::uint64_t terms(const FftProblem& problem);

private:
    struct Wave;
    struct Impulse {
        std::vector<std::uint64_t> place;
        Complex value;
    };
    std::vector<Impulse> fitted(const std::map<std::uint64_t, Complex>& impulses) const;
    Complex sum_of(const std::vector<Impulse>& impulses, const std::vector<Wave>& waves) const;
    Wave wave_of(std::size_t axis, std::uint64_t bin) const;
    Complex sum_from(std::size_t axis, std::uint64_t offset, const std::vector<Wave>& waves) const;
    void fit_to_lengths();
    void apply_frame_steps();
    void count_mirrored_bins();

    const FftProblem& problem_;
    std::vector<std::uint64_t> shape_;
    std::vector<std::complex<double>> values_;
    /// In place of `values_`, for a row that impulses.hpp describes.
    std::optional<std::vector<Impulse>> impulses_;
    std::vector<Roots> roots_;
};

}  // namespace fftpipe::reference
