#include "render/outline.hpp"

#include <algorithm>

namespace fftpipe::render {

void Outline::start_run(double value) {
    if (runs_.size() == most_runs_) {
        for (std::size_t i = 0; i < most_runs_ / 2; ++i) {
            runs_[i] = runs_[2 * i];
            runs_[i].include(runs_[2 * i + 1].lowest);
            runs_[i].include(runs_[2 * i + 1].highest);
        }
        runs_.resize(most_runs_ / 2);
        run_length_ *= 2;
    }
    runs_.push_back({{count_, value}, {count_, value}});
}

Curve Outline::curve(double first, double step) const {
    Curve curve;
    const auto add_point = [&](Point point) {
        curve.x.push_back(first + static_cast<double>(point.index) * step);
        curve.y.push_back(point.value);
    };
    for (const Run& run : runs_) {
        const auto [earlier, later] =
            std::minmax(run.lowest, run.highest, [](Point a, Point b) { return a.index < b.index; });
        add_point(earlier);
        if (later.index != earlier.index) add_point(later);
    }
    return curve;
}

}  // namespace fftpipe::render
