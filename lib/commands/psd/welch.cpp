#include "commands/psd/welch.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "commands/common/pooled_power.hpp"
#include "dsp/window.hpp"
#include "io/values/numbers.hpp"
#include "run/stages.hpp"

namespace fftpipe {
namespace {

/// Adds up the device's sums in double, so that a long signal loses no precision.
class Averager final : public SinkFilter {
public:
    Averager(std::unique_ptr<Sink> next, const Welch& welch, Scalar sums, const ArrayInfo& output,
             std::uint64_t first_bin)
        : SinkFilter(std::move(next)),
          welch_(welch),
          scalar_(sums),
          precision_(output.type.scalar),
          first_bin_(first_bin),
          kept_(output.dimensions.back().size),
          sums_(welch.channels() * welch.bins.size) {}

    void write(std::span<const std::byte> values) override { add_rows(sums_, values, scalar_); }

    void finish(const ArrayInfo& whole) override {
        const ArrayInfo& signal = welch_.signal->array;
        const std::span<const double> window = welch_.window;
        const double divisor = welch_.density() ? window_energy(window) * signal.rate.value_or(1)
                                                : std::pow(window_sum(window), 2);
        const double least = std::max<double>(welch_.settings.floor.value_or(0),
                                              precision_ == Scalar::f64 ? DBL_MIN : FLT_MIN);
        const auto segments = static_cast<double>(welch_.segments());
        std::vector<double> values;
        for (std::size_t start = 0; start < sums_.size(); start += welch_.bins.size) {
            for (std::size_t bin = first_bin_; bin < first_bin_ + kept_; ++bin) {
                const bool has_mirror = !signal.type.complex && bin != 0 && 2 * bin != welch_.framing.length;
                const double power = sums_[start + bin] / segments * (has_mirror ? 2 : 1) / divisor;
                values.push_back(welch_.decibels() ? 10 * std::log10(std::max(power, least)) : power);
            }
        }
        std::vector<std::byte> numbers(values.size() * size_of(precision_));
        convert_numbers(std::as_bytes(std::span(values)), Scalar::f64, numbers.data(), precision_);
        pass_on(numbers);
        SinkFilter::finish(whole);
    }

private:
    const Welch welch_;
    const Scalar scalar_;
    const Scalar precision_;
    const std::uint64_t first_bin_;
    const std::uint64_t kept_;
    std::vector<double> sums_;
};

}  // namespace

Stage average_powers(const Welch& welch, Scalar sums, const ArrayInfo& output, std::uint64_t first_bin) {
    return stage_of<Averager>(welch, sums, output, first_bin);
}

}  // namespace fftpipe
