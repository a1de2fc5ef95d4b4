// THD, SNR, SINAD and SFDR of the strongest tone.
#include <cmath>

#include "commands/psd/tone_table.hpp"
#include "dsp/distortion.hpp"

namespace fftpipe {
namespace {

class DistortionList final : public ToneTable {
public:
    DistortionList(const Welch& welch, const TaskSetup& setup)
        : ToneTable(welch, "thd_db,snr_db,sinad_db,sfdr_db", setup), scale_(welch, Scalar::f64) {}

    void finish(const ArrayInfo& whole) override {
        if (!has_rows())
            throw Error(welch().signal->name + ": no channel or part of it has a tone to measure");
        ToneTable::finish(whole);
    }

private:
    void examine(const AveragedSpectrum& spectrum, const ToneSearch& search) override {
        const auto outcome = distortion_of(spectrum, search);
        if (const auto* const fault = std::get_if<ToneFault>(&outcome)) {
            if (welch().channels() == 1 && !welch().log) throw Error(place() + ": " + explained(*fault));
            return remark("fault", "it gets no row, since " + explained(*fault));
        }
        const auto& [tone, harmonics, harmonic_share, noise, spur, unsteady] = std::get<Distortion>(outcome);
        const auto decibels = [](double ratio) { return 10 * std::log10(ratio); };
        const double thd = decibels(harmonic_share);
        const double sinad = -decibels(harmonic_share + noise);
        add_row(tone,
                fmt::format("{},{:.2f},{:.2f},{:.2f}", harmonics.empty() ? "" : fmt::format("{:.2f}", thd),
                            -decibels(noise), sinad, -decibels(spur)));
        add_mark(tone.cycles_per_sample, level_at(spectrum, tone.cycles_per_sample),
                 fmt::format("{}:  {}SNR {:.1f}, SINAD {:.1f}, SFDR {:.1f}", label_of(tone),
                             harmonics.empty() ? "" : fmt::format("THD {:.1f}, ", thd), -decibels(noise),
                             sinad, -decibels(spur)));
        for (std::size_t i = 0; i < harmonics.size(); ++i)
            add_mark(harmonics[i], level_at(spectrum, harmonics[i]), std::to_string(i + 2));
        if (harmonics.empty()) remark("harmonics", "no harmonic lies within the band, so there is no THD");
        if (!unsteady) return;
        remark("unsteady", message("most of the noise lies close to the tone. If that starts, stops or jumps "
                                   "within the record, take a steady part with `start` and `duration`"));
    }

    double level_at(const AveragedSpectrum& spectrum, double cycles_per_sample) const {
        const std::size_t bin =
            spectrum.index_of(std::llround(cycles_per_sample * static_cast<double>(spectrum.length())));
        return scale_.value(spectrum.mean_power[bin], bin);
    }

    std::string explained(ToneFault fault) const {
        if (fault == ToneFault::absent) return message("no tone stands out, and `distortion` needs one");
        if (fault == ToneFault::too_high)
            return "the strongest peak is too near the Nyquist frequency to be measured as a tone";
        return message(
            "the strongest peak lies below {} {}, and a tone needs {} cycles in a segment. Use a "
            "longer record or `n`, or `fmin` to pass over a drift",
            frequency_text(2.0 * distortion_lobe / static_cast<double>(welch().framing.length)),
            frequency_unit(), 2 * distortion_lobe);
    }

    const LevelScale scale_;
};

}  // namespace

std::unique_ptr<Readout> list_distortion(const Welch& welch, const TaskSetup& setup) {
    return std::make_unique<DistortionList>(welch, setup);
}

}  // namespace fftpipe
