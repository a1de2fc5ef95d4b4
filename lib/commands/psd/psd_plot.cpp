#include "commands/psd/psd_plot.hpp"

namespace fftpipe {
namespace {

ValueScale psd_value_scale(const Welch& welch) {
    const ArrayInfo& signal = welch.signal->array;
    const LevelSettings& levels = welch.settings.levels;
    const std::string weighted = welch.settings.weight.empty()       ? ""
                                 : welch.weighting() == Weighting::a ? ", A-weighted"
                                                                     : ", C-weighted";
    // After a gain, only the user knows the reference.
    const bool referred = levels.gain == 0;
    if (lists_tones(welch.settings)) {
        return {fmt::format("Amplitude{} ({})", weighted,
                            unit_label(levels, signal.full_scale && referred ? "dBFS" : "dB")),
                true, welch.settings.distortion ? 200.0 : 160.0};
    }
    std::string stated = referred ? unit_of_channels(*welch.signal) : "";
    if (stated.find('/') != stated.npos) stated = fmt::format("({})", stated);
    const std::string square =
        signal.full_scale && referred ? "FS²" : fmt::format("{}²", stated.empty() ? "unit" : stated);
    const std::string unit = !welch.decibels() ? square : referred ? "dB re " + square : "dB";
    return {fmt::format("{}{} ({}{})",
                        welch.density()       ? "Density"
                        : welch.bands.empty() ? "Power"
                                              : "Band level",
                        weighted, unit_label(levels, unit),
                        !welch.density() ? ""
                        : signal.rate    ? "/Hz"
                                         : " per cycle/sample"),
            welch.decibels()};
}

render::PlotAxis psd_frequencies(const Welch& welch) {
    const bool bands = !welch.bands.empty();
    const FrequencyLimits limits =
        bands ? FrequencyLimits{welch.bands.front().low, welch.bands.back().high} : welch.limits();
    return frequency_axis(*welch.signal,
                          scale_of(welch.settings.plot, bands ? render::Scale::log : render::Scale::linear),
                          limits, welch.bin_width());
}

}  // namespace

PsdPlot::PsdPlot(OutputFile file, const Welch& welch)
    : welch_(welch),
      scale_(welch, Scalar::f64),
      plot_(std::move(file), *welch.signal, welch.settings.plot, psd_frequencies(welch),
            welch.settings.in_terminal) {}

void PsdPlot::draw(const Average& average, std::vector<std::vector<render::Mark>> marks) {
    const ArrayInfo& signal = welch_.signal->array;
    const std::vector<OctaveBand>& bands = welch_.bands;
    marks.resize(welch_.channels());
    std::vector<double> values(welch_.bins.size);
    const SpectrumPoints bins{values.size(), [&](std::size_t i) { return signal.position(welch_.bins, i); },
                              [&](std::size_t i) { return values[i]; }};
    // A step for each band, from just within its edges.
    const SpectrumPoints steps{
        2 * bands.size(),
        [&](std::size_t i) { return i % 2 == 0 ? bands[i / 2].low * 1.002 : bands[i / 2].high / 1.002; },
        [&](std::size_t i) { return values[i / 2]; }};
    for (std::size_t channel = 0; channel < marks.size(); ++channel) {
        for (std::size_t bin = 0; bin < values.size(); ++bin)
            values[bin] = scale_.value(average.power[channel * values.size() + bin], bin);
        render::Curve& curve = plot_.add(bands.empty() ? bins : steps);
        curve.filled = !bands.empty();
        curve.marks = std::move(marks[channel]);
    }
    Framing framing = welch_.framing;
    framing.hop = average.segments.hop;
    plot_.draw(
        psd_value_scale(welch_),
        fmt::format("{}{}  ·  {} of {}", average.time ? fmt::format("at {} s  ·  ", *average.time) : "",
                    caption_of(signal, framing, welch_.decimation),
                    welch_.holds_maximum() ? "maximum" : "mean", average.segments.count));
}

}  // namespace fftpipe
