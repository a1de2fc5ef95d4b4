#include "commands/psd/level_readout.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "dsp/window.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

class LevelWriter final : public Readout {
public:
    LevelWriter(std::unique_ptr<Sink> next, const Welch& welch, const ArrayInfo& output,
                std::uint64_t first_bin)
        : next_(std::move(next)),
          precision_(output.type.scalar),
          scale_(welch, precision_),
          bins_(welch.bins.size),
          first_bin_(first_bin),
          kept_(output.dimensions.back().size) {}

    void take(const Average& average) override {
        values_.clear();
        for (std::size_t start = 0; start < average.power.size(); start += bins_) {
            for (std::size_t bin = first_bin_; bin < first_bin_ + kept_; ++bin)
                values_.push_back(scale_.value(average.power[start + bin], bin));
        }
        next_->write(numbers_as(std::as_bytes(std::span(values_)), Scalar::f64, precision_, rounded_));
    }

    void finish(const ArrayInfo& whole) override { next_->finish(whole); }

private:
    const std::unique_ptr<Sink> next_;
    const Scalar precision_;
    const LevelScale scale_;
    const std::uint64_t bins_;
    const std::uint64_t first_bin_;
    const std::uint64_t kept_;
    std::vector<double> values_;
    Scratch rounded_;
};

}  // namespace

LevelScale::LevelScale(const Welch& welch, Scalar precision)
    : factors_(welch.bins.size), decibels_(welch.decibels() || lists_tones(welch.settings)) {
    const double gain = power_factor(welch.settings.levels);
    least_ = std::max<double>(welch.settings.floor.value_or(0) * gain,
                              precision == Scalar::f64 ? DBL_MIN : FLT_MIN);
    const auto length = static_cast<double>(welch.framing.length);
    if (!welch.bands.empty()) {
        // Parseval's theorem. The device has applied the weighting.
        std::ranges::fill(factors_, gain / (length * window_energy(welch.window)));
        return;
    }
    const bool amplitudes = lists_tones(welch.settings);
    const double divisor = welch.density() && !amplitudes ? window_energy(welch.window) * welch.rate()
                                                          : std::pow(window_sum(welch.window), 2);
    const Weighting weighting = welch.weighting();
    for (std::size_t bin = 0; bin < factors_.size(); ++bin) {
        const double sides = welch.sides_of(bin);
        factors_[bin] = gain * sides * (amplitudes ? sides : 1) / divisor *
                        weight_at(weighting, welch.signal->array.position(welch.bins, bin));
    }
}

double LevelScale::value(double power, std::size_t bin) const {
    return decibels_ ? 10 * std::log10(std::max(power * factors_[bin], least_)) : power * factors_[bin];
}

std::string level_heading(const Welch& welch) {
    const ArrayInfo& signal = welch.signal->array;
    const LevelSettings& levels = welch.settings.levels;
    if (!welch.bands.empty() && welch.decibels()) return unit_heading(levels, "level", "level_db");
    const std::string quantity = welch.density() ? "density" : "power";
    const std::string usual = fmt::format("{}_{}{}", quantity, welch.decibels() ? "db_re_" : "",
                                          signal.full_scale ? "fs2" : "unit2");
    return unit_heading(levels, quantity, usual) + (!welch.density() ? ""
                                                    : signal.rate    ? "_per_hz"
                                                                     : "_per_cycle_per_sample");
}

std::unique_ptr<Readout> write_levels(std::unique_ptr<Sink> next, const Welch& welch, const ArrayInfo& output,
                                      std::uint64_t first_bin) {
    return std::make_unique<LevelWriter>(std::move(next), welch, output, first_bin);
}

}  // namespace fftpipe
