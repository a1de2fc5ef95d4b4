// The strongest tones of Welch's segments, as CSV.
#include <algorithm>
#include <cmath>

#include "commands/common/pooled_power.hpp"
#include "commands/psd/welch.hpp"
#include "dsp/tones.hpp"

namespace fftpipe {
namespace {

class ToneList final : public Sink {
public:
    ToneList(OutputFile file, const Welch& welch, Scalar scalar, Reporter& reporter)
        : file_(std::move(file)),
          welch_(welch),
          scalar_(scalar),
          reporter_(reporter),
          channels_(welch.channels()) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, scalar_, 2 * welch_.bins.size,
                     [&](auto numbers) { channels_[rows_++ % channels_.size()].add(numbers); });
    }

    void finish(const ArrayInfo&) override {
        const ArrayInfo& signal = welch_.signal->array;
        const std::span<const double> window = welch_.window;
        const auto segments = static_cast<double>(welch_.segments());
        const double fresh_share =
            std::min(1.0, static_cast<double>(welch_.framing.hop) / static_cast<double>(window.size()));
        const FrequencyLimits limits = welch_.limits();
        std::string table =
            fmt::format("frequency_{},amplitude,amplitude_{}{}\n", signal.rate ? "hz" : "cycles_per_sample",
                        signal.full_scale ? "dbfs" : "db", channels_.size() > 1 ? ",channel" : "");
        for (std::size_t index = 0; index < channels_.size(); ++index) {
            Channel& channel = channels_[index];
            for (double& sum : channel.power) sum /= segments;
            const Tones tones =
                strongest_tones({channel.power, channel.loudest, window, signal.type.complex,
                                 1 + (segments - 1) * fresh_share},
                                wanted(), (limits.lowest.value_or(-INFINITY) - centre()) / rate(),
                                (limits.highest.value_or(INFINITY) - centre()) / rate());
            for (const Tone& tone : tones.found) {
                table += fmt::format("{},{:.6g},{:.2f}{}\n", frequency_text(tone.cycles_per_sample),
                                     tone.amplitude, 20 * std::log10(tone.amplitude),
                                     channels_.size() > 1 ? fmt::format(",{}", index + 1) : "");
            }
            explain(tones, welch_.signal->name +
                               (channels_.size() > 1 ? fmt::format(", channel {}", index + 1) : ""));
        }
        file_.write(table);
        file_.commit();
    }

private:
    struct Channel {
        std::vector<double> power;
        std::vector<std::complex<double>> loudest;
        double loudest_power = -1;

        template <typename Real>
        void add(std::span<const Real> numbers) {
            const std::span bins(reinterpret_cast<const std::complex<Real>*>(numbers.data()),
                                 numbers.size() / 2);
            power.resize(bins.size());
            double total = 0;
            for (std::size_t bin = 0; bin < bins.size(); ++bin) {
                const double square = std::norm(std::complex<double>(bins[bin]));
                power[bin] += square;
                total += square;
            }
            if (total <= loudest_power) return;
            loudest_power = total;
            loudest.assign(bins.begin(), bins.end());
        }
    };

    std::size_t wanted() const { return welch_.settings.peaks.value_or(0); }
    double rate() const { return welch_.signal->array.rate.value_or(1); }
    double centre() const { return welch_.signal->array.rate ? welch_.signal->array.centre_frequency : 0; }
    double bin_width() const { return rate() / static_cast<double>(welch_.framing.length); }

    /// To a thousandth of a bin.
    std::string frequency_text(double cycles_per_sample) const {
        const int decimals = std::max(0, static_cast<int>(std::ceil(3 - std::log10(bin_width()))));
        const double steps = std::round((centre() + cycles_per_sample * rate()) * std::pow(10, decimals));
        return fmt::format("{:.{}f}", steps / std::pow(10, decimals) + 0, decimals);
    }

    void explain(const Tones& tones, const std::string& name) const {
        const char* const unit = welch_.signal->array.rate ? "Hz" : "cycles per sample";
        const auto varying = std::ranges::find(tones.found, false, &Tone::steady);
        if (varying != tones.found.end()) {
            reporter_.note(
                fmt::format("{}: a tone whose level changes, as at {} {}, has its RMS over time as amplitude",
                            name, frequency_text(varying->cycles_per_sample), unit));
        }
        if (tones.unresolved) {
            reporter_.note(fmt::format(
                "{}: the peak near {} {} is left out, since it is no single tone at a resolution of {:.3g} "
                "{}: it "
                "is a pulse, a sweep, a band or several tones. {} may resolve it",
                name, frequency_text(*tones.unresolved), unit, bin_width(), unit,
                welch_.segments() > 1 ? message("A larger `n`")
                                      : "A longer record, or a steady part of it,"));
        }
        if (tones.found.size() == wanted()) return;
        reporter_.note(
            fmt::format("{}: {} of {} tones found; no other stands out from the noise and the side lobes",
                        name, tones.found.size(), wanted()));
    }

    OutputFile file_;
    const Welch welch_;
    const Scalar scalar_;
    Reporter& reporter_;
    std::vector<Channel> channels_;
    std::uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Sink> open_tone_list(OutputFile file, const Welch& welch, Scalar scalar, Reporter& reporter) {
    return std::make_unique<ToneList>(std::move(file), welch, scalar, reporter);
}

}  // namespace fftpipe
