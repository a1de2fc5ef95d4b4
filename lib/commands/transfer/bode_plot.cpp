// The gain, the phase and the coherence of a response, one above the other.
#include <algorithm>
#include <cmath>

#include "commands/transfer/response.hpp"
#include "render/line_plot.hpp"
#include "render/png.hpp"

namespace fftpipe {
namespace {

constexpr render::Size usual_bode_size{1200, 660};
/// Below this, most of the response is noise.
constexpr double trusted_coherence = 0.5;

class BodePlot final : public Sink {
public:
    BodePlot(OutputFile file, Measurement measurement)
        : file_(std::move(file)), measurement_(std::move(measurement)) {
        const SourceInfo& signal = *measurement_.signal;
        const PlotSettings& plot = measurement_.settings.plot;
        if (measurement_.pairs > render::most_curves) {
            throw UsageError(message("{}: the picture has room for {} of its {} responses; use `channel` K",
                                     signal.name, render::most_curves, measurement_.pairs));
        }
        if (!plot.size.empty()) size_ = plot_size(signal.name, 1, plot);
        if (size_.height < 3)
            throw UsageError(message("`size` must be at least 3 high, for the three panels"));
        const render::Scale usual = signal.array.type.complex ? render::Scale::linear : render::Scale::log;
        labels_.title = plot.title.value_or("");
        labels_.x =
            frequency_axis(signal, scale_of(plot, usual), measurement_.limits(),
                           signal.array.rate.value_or(1) / static_cast<double>(measurement_.framing.length));
    }

    void write(std::span<const std::byte> values) override {
        const ArrayInfo& signal = measurement_.signal->array;
        const std::vector<double> frequencies = signal.positions(measurement_.bins);
        const std::span<const ResponseBin> bins = response_bins(values);
        std::vector<render::Panel> panels(3);
        for (std::uint32_t pair = 0; pair < measurement_.pairs; ++pair) {
            add_curves(panels, frequencies, bins.subspan(pair * frequencies.size(), frequencies.size()));
            if (measurement_.pairs > 1)
                labels_.curves.push_back(fmt::format("Channel {}", measurement_.first_channel + pair));
        }
        labels_.caption = fmt::format("{}  ·  {} averaged", caption_of(signal, measurement_.framing),
                                      measurement_.segments());
        labels_.panels = {gain_axis(frequencies, bins),
                          {"Phase (°)", render::Unit::degrees, -190, 190},
                          {"Coherence", render::Unit::other, 0, 1.05}};
        file_.write(render::encode_png(render::draw_line_plot(labels_, size_, panels)));
    }

    void finish(const ArrayInfo&) override { file_.commit(); }

private:
    static void add_curves(std::vector<render::Panel>& panels, const std::vector<double>& frequencies,
                           std::span<const ResponseBin> bins) {
        for (render::Panel& panel : panels) panel.push_back({.x = frequencies});
        render::Curve& gain = panels[0].back();
        render::Curve& phase = panels[1].back();
        phase.wrap = 360;
        for (const ResponseBin& bin : bins) {
            gain.y.push_back(bin.coherence > 0 ? bin.gain_db() : NAN);
            phase.y.push_back(bin.coherence > 0 ? bin.phase_degrees() : NAN);
            gain.faint.push_back(bin.coherence < trusted_coherence);
            panels[2].back().y.push_back(bin.coherence);
        }
        phase.faint = gain.faint;
    }

    /// Spans the gains in view that can be trusted, or all of them if none can.
    render::PlotAxis gain_axis(const std::vector<double>& frequencies,
                               std::span<const ResponseBin> bins) const {
        std::vector<double> gains;
        for (const double least : {trusted_coherence, 0.0}) {
            for (std::size_t i = 0; i < bins.size(); ++i) {
                const double frequency = frequencies[i % frequencies.size()];
                if (bins[i].coherence > least && frequency >= labels_.x.low && frequency <= labels_.x.high)
                    gains.push_back(bins[i].gain_db());
            }
            if (!gains.empty()) break;
        }
        if (gains.empty()) gains = {0};
        const auto [lowest, highest] = std::ranges::minmax(gains);
        const double margin = std::max(0.08 * (highest - lowest), 1.0);
        const double span = std::min(highest - lowest + 2 * margin, 160.0);
        const double top = highest + std::min(margin, measurement_.settings.plot.range.value_or(span) / 10);
        return {"Gain (dB)", render::Unit::other, top - measurement_.settings.plot.range.value_or(span), top};
    }

    OutputFile file_;
    const Measurement measurement_;
    render::Size size_ = usual_bode_size;
    render::Labels labels_;
};

}  // namespace

std::unique_ptr<Sink> open_bode_plot(OutputFile file, const Measurement& measurement) {
    return std::make_unique<BodePlot>(std::move(file), measurement);
}

}  // namespace fftpipe
