#pragma once

#include <cstdint>
#include <vector>

#include "render/line_plot.hpp"

namespace fftpipe::render {

/// What a plot of some width shows of evenly spaced values, however many come: the lowest and the highest of
/// each short run.
class Outline {
public:
    explicit Outline(int width) : most_runs_(8 * static_cast<std::size_t>(width)) {}

    void add(double value) {
        if (count_ == runs_.size() * run_length_) start_run(value);
        runs_.back().include({count_++, value});
    }

    /// Value i lies at x = first + i * step.
    Curve curve(double first, double step) const;

private:
    struct Point {
        std::uint64_t index;
        double value;
    };

    struct Run {
        Point lowest;
        Point highest;

        void include(Point point) {
            if (point.value < lowest.value) lowest = point;
            if (point.value > highest.value) highest = point;
        }
    };

    void start_run(double value);

    std::size_t most_runs_;
    std::vector<Run> runs_;
    std::uint64_t run_length_ = 1;
    std::uint64_t count_ = 0;
};

}  // namespace fftpipe::render
