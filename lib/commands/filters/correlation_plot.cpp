// A correlation of any length as a line plot.
#include <algorithm>
#include <cmath>

#include "commands/common/plot.hpp"
#include "commands/common/pooled_power.hpp"
#include "commands/filters/correlate.hpp"
#include "render/line_plot.hpp"
#include "render/outline.hpp"
#include "render/png.hpp"

namespace fftpipe {
namespace {

class CorrelationPlot final : public Sink {
public:
    CorrelationPlot(OutputFile file, render::Labels labels, render::Size size, const ArrayInfo& correlation)
        : file_(std::move(file)),
          labels_(std::move(labels)),
          size_(size),
          type_(correlation.type),
          outlines_(correlation.step_bytes() / type_.bytes(), render::Outline(size.width)) {}

    void write(std::span<const std::byte> values) override {
        const std::size_t parts = type_.complex ? 2 : 1;
        for_each_row(values, type_.scalar, outlines_.size() * parts, [&](auto row) {
            for (std::size_t i = 0; i < outlines_.size(); ++i)
                outlines_[i].add(type_.complex ? std::hypot(row[2 * i], row[2 * i + 1]) : row[i]);
        });
    }

    void finish(const ArrayInfo& whole) override {
        const Dimension& lags = whole.dimensions.front();
        const double step = 1 / whole.rate.value_or(1);
        const double first = whole.position(lags, 0);
        labels_.x = {whole.rate ? "Lag" : "Lag (samples)",
                     whole.rate ? render::Unit::seconds : render::Unit::other, first,
                     std::max(whole.position(lags, lags.size - 1), first + step)};
        std::vector<render::Panel> panels;
        double lowest = 0;
        double highest = 0;
        for (const render::Outline& outline : outlines_) {
            render::Curve curve = outline.curve(first, step);
            lowest = std::min(lowest, std::ranges::min(curve.y));
            highest = std::max(highest, std::ranges::max(curve.y));
            panels.push_back({std::move(curve)});
        }
        const double margin = highest > lowest ? 0.04 * (highest - lowest) : 1;
        labels_.y = {type_.complex ? "Magnitude of the correlation" : "Correlation", render::Unit::other,
                     type_.complex ? 0 : lowest - margin, highest + margin};
        file_.write(render::encode_png(render::draw_line_plot(labels_, size_, panels)));
        file_.commit();
    }

private:
    OutputFile file_;
    render::Labels labels_;
    const render::Size size_;
    const SampleType type_;
    std::vector<render::Outline> outlines_;
};

}  // namespace

void plot_correlation(Task& task, const Taps& reference, const PlotSettings& plot, const TaskSetup& setup) {
    const render::Size size = plot_size(task.source->info().name, task.rows(1).channels, plot);
    render::Labels labels = labels_for(task.source->info(), plot);
    if (task.output.rate) labels.caption = render::quantity_text(*task.output.rate, "S/s") + "  ·  ";
    labels.caption += fmt::format("reference of {} samples", reference.filter.length());
    task.compose_output([labels, size, setup](const ArrayInfo& correlation) {
        return std::make_unique<CorrelationPlot>(setup.destination.open_file(), labels, size, correlation);
    });
}

}  // namespace fftpipe
