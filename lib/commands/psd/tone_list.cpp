// The strongest tones of Welch's segments.
#include <algorithm>

#include "commands/psd/tone_table.hpp"

namespace fftpipe {
namespace {

class ToneList final : public ToneTable {
public:
    ToneList(const Welch& welch, const TaskSetup& setup)
        : ToneTable(welch,
                    unit_heading(welch.settings.levels, "amplitude",
                                 welch.signal->array.full_scale ? "amplitude_dbfs" : "amplitude_db"),
                    setup) {}

private:
    void examine(const AveragedSpectrum& spectrum, const ToneSearch& search) override {
        const std::size_t wanted = welch().settings.peaks.value_or(0);
        const Tones tones = strongest_tones(spectrum, wanted, search);
        for (const Tone& tone : tones.found) {
            add_row(tone, fmt::format("{:.2f}", decibels_of(tone)));
            add_mark(tone.cycles_per_sample, decibels_of(tone), label_of(tone));
        }
        const auto varying = std::ranges::find(tones.found, false, &Tone::steady);
        if (varying != tones.found.end()) {
            remark("varying",
                   fmt::format("a tone whose level changes, as at {} {}, has its RMS over time as amplitude",
                               frequency_text(varying->cycles_per_sample), frequency_unit()));
        }
        if (tones.unresolved) {
            remark(
                "unresolved",
                fmt::format("the peak near {} {} is left out, since it is no single tone at a resolution of "
                            "{:.3g} {}: it is a pulse, a sweep, a band or several tones. {} may resolve it",
                            frequency_text(*tones.unresolved), frequency_unit(), welch().bin_width(),
                            frequency_unit(),
                            spectrum.averages > 1 ? message("A larger `n`")
                                                  : "A longer record, or a steady part of it,"));
        }
        if (tones.found.size() == wanted) return;
        remark("few",
               fmt::format("{} of {} tones found; no other stands out from the noise and the side lobes",
                           tones.found.size(), wanted));
    }
};

}  // namespace

std::unique_ptr<Readout> list_tones(const Welch& welch, const TaskSetup& setup) {
    return std::make_unique<ToneList>(welch, setup);
}

}  // namespace fftpipe
