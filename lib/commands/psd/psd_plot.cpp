// Welch's average as a line plot.
#include <algorithm>
#include <cmath>

#include "commands/common/pooled_power.hpp"
#include "commands/psd/welch.hpp"
#include "render/line_plot.hpp"
#include "render/png.hpp"

namespace fftpipe {
namespace {

using Spectra = std::vector<std::vector<double>>;

std::string value_title(const Welch& welch) {
    const ArrayInfo& signal = welch.signal->array;
    return fmt::format("{} ({}{}²{})", welch.density() ? "Density" : "Power",
                       welch.decibels() ? "dB re " : "", signal.full_scale ? "FS" : "unit",
                       !welch.density() ? ""
                       : signal.rate    ? "/Hz"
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
    if (!welch.decibels())
        return {value_title(welch), render::Unit::other, 0, std::max(1.05 * shown.back(), 1e-300)};
    const double top = 10 * std::ceil(shown.back() / 10 + 0.1);
    const double bottom = 10 * std::floor(shown[shown.size() / 200] / 10 - 0.1);
    return {value_title(welch), render::Unit::other,
            top - welch.settings.plot.range.value_or(std::min(top - bottom, 160.0)), top};
}

class PsdPlot final : public Sink {
public:
    PsdPlot(OutputFile file, const Welch& welch)
        : file_(std::move(file)),
          welch_(welch),
          size_(plot_size(*welch.signal, welch.settings.plot)),
          view_(frequency_axis(
              *welch.signal, scale_of(welch.settings.plot, render::Scale::linear), welch.limits(),
              welch.signal->array.rate.value_or(1) / static_cast<double>(welch.framing.length))) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, Scalar::f64, welch_.bins.size,
                     [&](auto row) { spectra_.emplace_back(row.begin(), row.end()); });
    }

    void finish(const ArrayInfo&) override {
        const ArrayInfo& signal = welch_.signal->array;
        const std::vector<double> frequencies = signal.positions(welch_.bins);
        render::Labels labels{.title = welch_.settings.plot.title.value_or("")};
        labels.caption =
            fmt::format("{}  ·  {} averaged", caption_of(signal, welch_.framing), welch_.segments());
        labels.x = view_;
        labels.y = value_axis(welch_, spectra_, frequencies, view_);
        std::vector<render::Panel> panels(spectra_.size());
        for (std::size_t i = 0; i < panels.size(); ++i)
            panels[i].push_back({frequencies, std::move(spectra_[i])});
        file_.write(render::encode_png(render::draw_line_plot(labels, size_, panels)));
        file_.commit();
    }

private:
    OutputFile file_;
    const Welch welch_;
    const render::Size size_;
    const render::PlotAxis view_;
    Spectra spectra_;
};

}  // namespace

std::unique_ptr<Sink> open_psd_plot(OutputFile file, const Welch& welch) {
    return std::make_unique<PsdPlot>(std::move(file), welch);
}

}  // namespace fftpipe
