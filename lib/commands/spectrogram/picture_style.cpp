#include "commands/spectrogram/picture_style.hpp"

#include "commands/common/levels.hpp"
#include "commands/common/pooled_power.hpp"

namespace fftpipe {
namespace {

/// With no colour bar to tell the scale, it does not follow the levels.
constexpr double bare_range = 110;

std::string usual_level_unit(const SourceInfo& signal, double gain) {
    if (gain != 0) return "dB";
    if (signal.array.full_scale) return "dBFS";
    const std::string unit = unit_of_channels(signal);
    return unit.empty() ? "dB" : fmt::format("dB re 1 {} peak", unit);
}

}  // namespace

render::PlotAxis picture_frequencies(const SourceInfo& signal, const SpectrogramRequest& request) {
    const MelBank& mel = request.recipe.values.mel;
    const FrequencyLimits limits{
        mel.lowest > 0 ? mel.lowest : request.given.fmin,
        mel.below_nyquist > 0 ? mel.top(signal.array.rate.value_or(1)) : mel.highest};
    const double top = limits.highest.value_or(signal.array.rate.value_or(1) / 2);
    const bool audible = signal.kind == SourceKind::audio && top >= 1000;
    const render::Scale scale =
        scale_of(request.given.plot, mel.bands > 0 ? render::Scale::mel : render::Scale::linear);
    return frequency_axis(signal, scale, limits, audible ? 20 : top / 1000);
}

Task begin_picture_task(View signal, const Framing& framing, const SpectrogramRequest& request,
                        const TaskSetup& setup) {
    Task task = begin_pooled_task(std::move(signal), framing, setup);
    apply_recipe_in_dbfs(task, request, setup.reporter);
    return task;
}

std::vector<double> bin_positions(const Task& task, const render::PlotAxis& axis) {
    std::vector<double> positions = task.output.positions(task.output.dimensions.back());
    for (double& frequency : positions) frequency = axis.position(frequency);
    return positions;
}

std::string caption_ending(const SpectrogramRequest& request) {
    const std::uint32_t bands = request.recipe.values.mel.bands;
    return fmt::format("{}{}", bands > 0 ? fmt::format("  ·  {} mel bands", bands) : "",
                       request.shows_mean() ? "  ·  mean" : "");
}

LevelStyle::LevelStyle(const SourceInfo& signal, const SpectrogramSettings& given)
    : colors(render::colormap(given.colormap.empty() ? render::colormap_names().front() : given.colormap)),
      gain(given.levels.gain),
      full_scale(signal.array.full_scale),
      range(given.bare ? given.plot.range.value_or(bare_range) : given.plot.range),
      top(given.plot.top),
      unit(unit_label(given.levels, usual_level_unit(signal, gain))) {}

render::PlotAxis LevelStyle::scale_for(const render::LevelGrid& grid) const {
    if (top && range) return {unit, render::Unit::other, *top - *range, *top};
    const render::PlotAxis scale = render::level_axis(grid, full_scale, range);
    return {unit, render::Unit::other, scale.low + gain, scale.high + gain};
}

}  // namespace fftpipe
