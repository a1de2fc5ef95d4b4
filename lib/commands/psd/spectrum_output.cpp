#include "pipeline/summaries/psd_output.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "dsp/window.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "pipeline/run/stages.hpp"
#include "pipeline/summaries/pooled_power.hpp"
#include "render/line_plot.hpp"
#include "render/png.hpp"

namespace fftpipe {
namespace {

using Spectra = std::vector<std::vector<double>>;

Spectra spectra_in(std::span<const std::byte> values, const Welch& welch) {
    Spectra spectra;
    for_each_row(values, Scalar::f64, welch.bins(),
                 [&](auto row) { spectra.emplace_back(row.begin(), row.end()); });
    return spectra;
}

/// `least` is the floor under the logarithm.
Spectra scaled(Spectra spectra, const Welch& welch, double least) {
    const ArrayInfo& signal = welch.signal->array;
    const std::vector<double> window = window_of(welch.recipe);
    const double divisor = welch.options.density ? window_energy(window) * signal.rate.value_or(1)
                                                 : std::pow(window_sum(window), 2);
    for (std::vector<double>& spectrum : spectra) {
        for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
            const bool has_mirror = !signal.type.complex && bin != 0 && 2 * bin != welch.recipe.length;
            const double power = spectrum[bin] * (has_mirror ? 2 : 1) / divisor;
            spectrum[bin] = welch.options.decibels ? 10 * std::log10(std::max({power, least, welch.options.floor.value_or(0)})) : power;
        }
    }
    return spectra;
}

class PsdScaler final : public SinkFilter {
public:
    PsdScaler(std::unique_ptr<Sink> next, Welch welch, Scalar precision)
        : SinkFilter(std::move(next)), welch_(std::move(welch)), precision_(precision) {}

    void write(std::span<const std::byte> values) override {
        std::vector<std::byte> numbers(values.size() / sizeof(double) * size_of(precision_));
        std::byte* to = numbers.data();
        const std::vector<double> frequencies = bin_frequencies(welch_.signal->array, welch_.recipe.length);
        const auto keeps = [&](double frequency) { return welch_.keeps(frequency); };
        const auto first = std::ranges::find_if(frequencies, keeps) - frequencies.begin();
        const auto count = std::ranges::count_if(frequencies, keeps);
        for (const auto& whole :
             scaled(spectra_in(values, welch_), welch_, precision_ == Scalar::f64 ? DBL_MIN : FLT_MIN)) {
            const auto spectrum = std::span(whole).subspan(first, count);
            convert_numbers(std::as_bytes(spectrum), Scalar::f64, to, precision_);
            to += spectrum.size() * size_of(precision_);
        }
        pass_on({numbers.data(), to});
    }

private:
    const Welch welch_;
    const Scalar precision_;
};

/// A file whose whole content is made from the spectra.
class Report final : public Sink {
public:
    Report(OutputFile file, Welch welch, std::function<std::string(Spectra)> compose)
        : file_(std::move(file)), welch_(std::move(welch)), compose_(std::move(compose)) {}

    void write(std::span<const std::byte> values) override {
        file_.write(compose_(spectra_in(values, welch_)));
    }
    void finish(const ArrayInfo&) override { file_.commit(); }

private:
    OutputFile file_;
    const Welch welch_;
    const std::function<std::string(Spectra)> compose_;
};

std::string value_title(const Welch& welch) {
    const PsdOptions& psd = welch.options;
    const ArrayInfo& signal = welch.signal->array;
    return fmt::format("{} ({}{}²{})", psd.density ? "Density" : "Power", psd.decibels ? "dB re " : "",
                       signal.full_scale ? "FS" : "unit",
                       !psd.density  ? ""
                       : signal.rate ? "/Hz"
                                     : " per cycle/sample");
}

/// Spans the values in view, but not the depths of a few nulls.
render::PlotAxis value_axis(const Welch& welch, const Spectra& spectra,
                            const std::vector<double>& frequencies, const render::PlotAxis& view) {
    const auto last =
        std::min(std::lower_bound(frequencies.begin(), frequencies.end(), view.high), frequencies.end() - 1);
    const auto first = std::min(std::lower_bound(frequencies.begin(), frequencies.end(), view.low), last);
    std::vector<double> shown;
    for (const auto& spectrum : spectra) {
        shown.insert(shown.end(), spectrum.begin() + (first - frequencies.begin()),
                     spectrum.begin() + (last - frequencies.begin()) + 1);
    }
    std::sort(shown.begin(), shown.end());
    if (!welch.options.decibels)
        return {value_title(welch), render::Unit::other, 0, std::max(1.05 * shown.back(), 1e-300)};
    const double top = 10 * std::ceil(shown.back() / 10 + 0.1);
    const double bottom = 10 * std::floor(shown[shown.size() / 200] / 10 - 0.1);
    return {value_title(welch), render::Unit::other,
            top - welch.options.plot.range.value_or(std::min(top - bottom, 160.0)), top};
}

}  // namespace

Stage scale_psd(const Welch& welch, Scalar precision) {
    return stage_of<PsdScaler>(welch, precision);
}

std::unique_ptr<Sink> open_psd_plot(OutputFile file, const Welch& welch) {
    const PlotOptions& plot = welch.options.plot;
    const ArrayInfo& signal = welch.signal->array;
    const render::Size size = plot_size(*welch.signal, plot.size);
    const double bin_spacing = signal.rate.value_or(1) / static_cast<double>(welch.recipe.length);
    const render::PlotAxis view = frequency_axis(*welch.signal, plot.scale.value_or(render::Scale::linear),
                                                 welch.options.limits, bin_spacing);
    return std::make_unique<Report>(std::move(file), welch, [welch, size, view](Spectra spectra) {
        spectra = scaled(std::move(spectra), welch, DBL_MIN);
        const std::vector<double> frequencies = bin_frequencies(welch.signal->array, welch.recipe.length);
        render::Labels labels{.title = welch.options.plot.title.value_or("")};
        labels.caption = fmt::format("{}  ·  {} averaged", caption_of(welch.signal->array, welch.recipe),
                                     welch.segments());
        labels.x = view;
        labels.y = value_axis(welch, spectra, frequencies, view);
        return render::encode_png(render::draw_line_plot(labels, size, frequencies, spectra));
    });
}

}  // namespace fftpipe
