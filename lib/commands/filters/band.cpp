#include "commands/filters/band.hpp"

#include <algorithm>
#include <cmath>

#include "commands/filters/fir_task.hpp"
#include "core/setting.hpp"
#include "plan/blocks.hpp"

namespace fftpipe {
namespace {

/// In cycles per sample. A complex filter also has an edge where its band meets an end of the spectrum, which
/// nobody asked for. By default that one is this sharp: 11 Hz at 44.1 kHz.
constexpr double end_transition = 1.0 / 4096;

/// A signal's spectrum and the band within it, in hertz, or with no rate in cycles per sample.
struct BandInSpectrum {
    BandInSpectrum(const FilterSettings& settings, const SourceInfo& signal)
        : name(signal.name),
          unit(frequency_unit(signal.array)),
          rate(signal.array.rate.value_or(1)),
          centre(signal.array.rate && signal.array.type.complex ? signal.array.centre_frequency : 0),
          bottom(signal.array.type.complex ? centre - rate / 2 : 0),
          top(centre + rate / 2) {
        const FrequencyBand given = settings.pass.value_or(settings.stop.value_or(FrequencyBand{}));
        low = given.low.value_or(bottom);
        high = given.high.value_or(top);
        if (low < bottom || high > top || low >= high) {
            throw UsageError(message("{}: the band must lie within its frequencies, from {} to {} {}{}", name,
                                     bottom, top, unit,
                                     signal.array.rate ? "" : spelled(". For hertz, give its `rate`")));
        }
        if (settings.stop && low == bottom && high == top)
            throw UsageError(
                message("{}: `stop` covers all of its frequencies, and would leave nothing", name));
    }

    /// An end of the spectrum is exact, whatever the centre.
    double cycles(double frequency) const {
        return frequency == top                          ? 0.5
               : frequency == bottom && bottom != centre ? -0.5
                                                         : (frequency - centre) / rate;
    }

    /// The narrowest of the bands that the edges divide the spectrum into, with those at its ends times
    /// `ends`.
    double narrowest(double ends) const {
        double width = (high - low) * (low == bottom || high == top ? ends : 1);
        for (const double outer : {low - bottom, top - high}) {
            if (outer > 0) width = std::min(width, ends * outer);
        }
        return width;
    }

    std::string name;
    const char* unit;
    double rate;
    double centre;
    double bottom;
    double top;
    double low = 0;
    double high = 0;
};

std::vector<PassBand> pass_bands(const BandInSpectrum& band, bool stop) {
    if (!stop) return {{band.cycles(band.low), band.cycles(band.high)}};
    std::vector<PassBand> bands;
    if (band.low > band.bottom) bands.push_back({band.cycles(band.bottom), band.cycles(band.low)});
    if (band.high < band.top) bands.push_back({band.cycles(band.high), band.cycles(band.top)});
    return bands;
}

double transition_of(const FilterSettings& settings, const BandInSpectrum& band, const SourceInfo& signal) {
    const bool analytic = !signal.array.type.complex && (settings.envelope || settings.baseband);
    const bool has_bottom = (band.low == band.bottom) != settings.stop.has_value();
    const bool has_top = (band.high == band.top) != settings.stop.has_value();
    // The spectrum of a complex signal wraps around, so its ends are one place.
    const bool ends_in_edge =
        analytic ? has_bottom || has_top : signal.array.type.complex && has_bottom != has_top;
    if (!settings.transition)
        return std::min(band.narrowest(1) / 10 / band.rate, ends_in_edge ? end_transition : 1);
    // Past an end that is no edge, a band goes on: as its mirror image, or at the other end.
    const double widest = band.narrowest(ends_in_edge || signal.array.type.complex ? 1 : 2);
    if (*settings.transition > widest) {
        throw UsageError(
            message("{}: with this `transition` the edges would run into each other; use at most {} {}",
                    band.name, widest, band.unit));
    }
    return *settings.transition / band.rate;
}

/// The new rate is 1.1 to 2.5 times the band's width, and holds the transitions too if it can. Of such
/// factors, the largest that leaves a whole number of hertz.
std::uint64_t decimation_of(const BandInSpectrum& band, double transition) {
    constexpr double slack = 1e-9;
    const double widths = band.rate / (band.high - band.low);
    const double least = std::max(std::ceil(widths / 2.5 - slack), 1.0);
    const double most =
        std::max(std::floor(std::min(widths / 1.1, 1 / (1 / widths + transition)) + slack), least);
    for (auto factor = static_cast<std::uint64_t>(most); static_cast<double>(factor) >= least; --factor) {
        if (std::fmod(band.rate, static_cast<double>(factor)) == 0) return factor;
    }
    return static_cast<std::uint64_t>(most);
}

}  // namespace

BandFilter band_filter(const FilterSettings& settings, const SourceInfo& signal) {
    const BandInSpectrum band(settings, signal);
    const bool complex = signal.array.type.complex || settings.envelope || settings.baseband;
    BandFilter filter{
        {pass_bands(band, settings.stop.has_value()), transition_of(settings, band, signal), complex},
        complex && !signal.array.type.complex ? 2.0 : 1.0};
    if (const double taps = filter.design.length(); taps > max_taps) {
        throw UsageError(
            message("{}: a transition of {:.3g} {} takes {:.3g} taps, and the limit is {}. Widen "
                    "`transition`, or first lower the rate with `resample` or `baseband`",
                    band.name, filter.design.transition * band.rate, band.unit, taps, max_taps));
    }
    if (!settings.baseband) return filter;
    filter.decimation = decimation_of(band, filter.design.transition);
    filter.centre = (band.low + band.high) / 2;
    filter.shift = (filter.centre - band.centre) / band.rate;
    return filter;
}

Task band_task(View signal, const BandFilter& band, std::shared_ptr<const std::vector<double>> taps,
               const FilterSettings& settings, const TaskSetup& setup) {
    const Filter filter{std::move(taps), band.design.complex, 1, band.decimation};
    setup.reporter.detail(fmt::format("filter: {} taps", filter.length()));
    Task task = fir_task(std::move(signal.source),
                         {.filter = filter,
                          .stretch = {.lead = filter.length() / 2},
                          .channels = signal.channels,
                          .gain = settings.gain,
                          .value = settings.envelope ? Value::magnitude : Value::complex,
                          .shift = -band.shift},
                         setup);
    task.problem.store.gain *= band.gain;
    ArrayInfo& output = task.output;
    if (settings.envelope) output.value_name = "envelope";
    if (settings.baseband && output.rate && output.type.complex) output.centre_frequency = band.centre;
    return task;
}

}  // namespace fftpipe
