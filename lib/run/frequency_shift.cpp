#include "run/frequency_shift.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "run/stages.hpp"

namespace fftpipe {
namespace {

/// The phase is computed anew this often, so no error builds up, and none depends on how the signal is cut.
constexpr std::uint64_t phase_period = 1024;

/// The product of `std::complex` checks for NaN, which keeps it from being inlined.
template <typename Real>
std::complex<Real> plain_product(std::complex<Real> a, std::complex<Real> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <typename Real>
class FrequencyShifter final : public SinkFilter {
public:
    FrequencyShifter(std::unique_ptr<Sink> next, double cycles, std::uint32_t channels)
        : SinkFilter(std::move(next)), cycles_(cycles), channels_(channels), steps_(phase_period) {
        for (std::uint64_t i = 0; i < phase_period; ++i) steps_[i] = phasor_at(i);
    }

    void write(std::span<const std::byte> bytes) override {
        const auto* const values = reinterpret_cast<const Complex*>(bytes.data());
        shifted_.resize(bytes.size() / sizeof(Complex));
        for (std::size_t i = 0; i < shifted_.size(); ++samples_) {
            if (samples_ % phase_period == 0) start_ = phasor_at(samples_);
            const Complex phasor = plain_product(start_, steps_[samples_ % phase_period]);
            for (const std::size_t end = i + channels_; i < end; ++i)
                shifted_[i] = plain_product(values[i], phasor);
        }
        pass_on(std::as_bytes(std::span(shifted_)));
    }

private:
    using Complex = std::complex<Real>;

    Complex phasor_at(std::uint64_t sample) const {
        const auto count = static_cast<double>(sample);
        // The second term is what the product lost in rounding, which grows with the signal's length.
        const double turns =
            std::remainder(cycles_ * count, 1) + std::fma(cycles_, count, -(cycles_ * count));
        return Complex(std::polar(1.0, 2 * std::numbers::pi * turns));
    }

    const double cycles_;
    const std::uint32_t channels_;
    std::vector<Complex> steps_;
    Complex start_;
    std::uint64_t samples_ = 0;
    std::vector<Complex> shifted_;
};

}  // namespace

Stage shift_frequency(double cycles, std::uint32_t channels, Scalar scalar) {
    return scalar == Scalar::f64 ? stage_of<FrequencyShifter<double>>(cycles, channels)
                                 : stage_of<FrequencyShifter<float>>(cycles, channels);
}

}  // namespace fftpipe
