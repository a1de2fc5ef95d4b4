#include "commands/filters/zoom.hpp"

#include <algorithm>
#include <cmath>

#include "commands/filters/band.hpp"
#include "io/redescribed_source.hpp"
#include "run/task_source.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

/// Several short filters take less work and memory than one long one. With this factor, one has under 1024
/// taps.
constexpr double largest_factor = 96;
/// The new rate is at least this many times the view's width, which leaves room for wide transitions.
constexpr double least_oversampling = 4;

/// It is flat in the view, and stops all that would alias into that.
BandFilter filter_for(const ArrayInfo& signal, const Zoom& zoom, std::uint64_t factor) {
    const double rate = signal.rate.value_or(1);
    const double middle = (zoom.low + zoom.high) / 2;
    const double shift = (middle - signal.centre_frequency) / rate;
    const double new_rate = 1 / static_cast<double>(factor);
    return {.design = {{{shift - new_rate / 2, shift + new_rate / 2}},
                       new_rate - (zoom.high - zoom.low) / rate,
                       true},
            .gain = signal.type.complex ? 1 : zoom.real_gain,
            .decimation = factor,
            .shift = shift,
            .centre = middle};
}

}  // namespace

std::uint64_t zoom_in(View& signal, const Zoom& zoom, TaskSetup setup) {
    setup.options.layout = Layout::interleaved;
    setup.options.classic = false;
    for (std::uint64_t done = 1;;) {
        const double most =
            signal.info().array.rate.value_or(1) / (zoom.high - zoom.low) / least_oversampling;
        const auto wanted = static_cast<std::uint64_t>(
            std::min({largest_factor, most, std::ceil(zoom.decimation / static_cast<double>(done))}));
        if (wanted < 2) return done;
        const std::uint64_t factor =
            look_ahead(signal.source, wanted * zoom.least_samples) / zoom.least_samples;
        if (factor < 2) return done;
        if (!signal.info().array.rate) {
            signal.source = redescribed(std::move(signal.source), [](SourceInfo& info) {
                info.array.rate = 1;
                info.array.centre_frequency = 0;
            });
        }
        const BandFilter band = filter_for(signal.info().array, zoom, factor);
        const Channels flat(signal.info(), {0});
        signal.source = as_source(band_task({std::move(signal.source), flat}, band,
                                            std::make_shared<const std::vector<double>>(band.design.taps()),
                                            {.baseband = true}, setup),
                                  setup);
        done *= factor;
    }
}

}  // namespace fftpipe
