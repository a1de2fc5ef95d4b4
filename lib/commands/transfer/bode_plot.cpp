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

void add_point(render::Curve& curve, double x, double y, bool faint) {
    curve.x.push_back(x);
    curve.y.push_back(y);
    curve.faint.push_back(faint);
}

/// Each step is drawn only as far as it lies above `floor`. Along the frame, it would pass for a level.
render::Curve above(double floor, const render::Curve& gain) {
    render::Curve shown;
    for (std::size_t i = 0; i < gain.x.size(); ++i) {
        if (i > 0 && (gain.y[i] - floor) * (gain.y[i - 1] - floor) < 0) {
            const double share = (floor - gain.y[i - 1]) / (gain.y[i] - gain.y[i - 1]);
            add_point(shown, std::lerp(gain.x[i - 1], gain.x[i], share), floor,
                      gain.faint[i - 1] || gain.faint[i]);
        }
        add_point(shown, gain.x[i], gain.y[i] >= floor ? gain.y[i] : NAN, gain.faint[i]);
    }
    return shown;
}

/// A phase that passes 180° jumps from edge to edge there, and does not slope through the values between.
render::Curve broken_at_wraps(const render::Curve& phase) {
    render::Curve shown;
    for (std::size_t i = 0; i < phase.x.size(); ++i) {
        if (i > 0 && std::abs(phase.y[i] - phase.y[i - 1]) > 180) {
            const double edge = std::copysign(180, phase.y[i - 1]);
            const double step = phase.y[i] + 2 * edge - phase.y[i - 1];
            const double x =
                std::lerp(phase.x[i - 1], phase.x[i], step == 0 ? 0.5 : (edge - phase.y[i - 1]) / step);
            for (const double y : {edge, double{NAN}, -edge})
                add_point(shown, x, y, phase.faint[i - 1] || phase.faint[i]);
        }
        add_point(shown, phase.x[i], phase.y[i], phase.faint[i]);
    }
    return shown;
}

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
        labels_ = labels_for(signal, plot);
        labels_.x =
            frequency_axis(signal, scale_of(plot, usual), measurement_.limits(),
                           signal.array.rate.value_or(1) / static_cast<double>(measurement_.framing.length));
    }

    void write(std::span<const std::byte> values) override {
        const ArrayInfo& signal = measurement_.signal->array;
        const std::vector<double> frequencies = signal.positions(measurement_.bins);
        const std::span<const ResponseBin> bins = response_bins(values);
        std::vector<render::Panel> panels(3);
        labels_.caption = fmt::format("{}  ·  {} averaged", caption_of(signal, measurement_.framing),
                                      measurement_.segments());
        labels_.panels = {gain_axis(frequencies, bins),
                          {"Phase (°)", render::Unit::degrees, -190, 190},
                          {"Coherence", render::Unit::other, 0, 1.05}};
        for (std::uint32_t pair = 0; pair < measurement_.pairs; ++pair) {
            add_curves(panels, frequencies, bins.subspan(pair * frequencies.size(), frequencies.size()));
            if (measurement_.pairs > 1)
                labels_.curves.push_back(fmt::format("Channel {}", measurement_.first_channel + pair));
        }
        file_.write(render::encode_png(render::draw_line_plot(labels_, size_, panels)));
    }

    void finish(const ArrayInfo&) override { file_.commit(); }

private:
    void add_curves(std::vector<render::Panel>& panels, const std::vector<double>& frequencies,
                    std::span<const ResponseBin> bins) const {
        render::Curve gain{.x = frequencies};
        render::Curve phase{.x = frequencies};
        render::Curve coherence{.x = frequencies};
        for (const ResponseBin& bin : bins) {
            gain.y.push_back(bin.coherence > 0 ? bin.gain_db() : NAN);
            phase.y.push_back(bin.coherence > 0 ? bin.phase_degrees() : NAN);
            gain.faint.push_back(bin.coherence < trusted_coherence);
            coherence.y.push_back(bin.coherence);
        }
        phase.faint = gain.faint;
        panels[0].push_back(above(labels_.panels[0].low, gain));
        panels[1].push_back(broken_at_wraps(phase));
        panels[2].push_back(std::move(coherence));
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
        const PlotSettings& plot = measurement_.settings.plot;
        const double top = plot.top.value_or(highest + std::min(margin, plot.range.value_or(span) / 10));
        return {"Gain (dB)", render::Unit::other, top - plot.range.value_or(span), top};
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
