// Another FFT library, timed and checked on the data that `fftpipe bench` uses.
#pragma once

#include <functional>
#include <string>

#include "reference/trial.hpp"

namespace fftpipe::peer {

/// An unscaled transform of all axes, from one buffer to another. A real one is forward.
struct Request {
    FftProblem problem;
    Rows rows;
    bool gpu = false;

    bool real() const { return problem.real_axis.has_value(); }
    bool f64() const { return problem.store.scalar == Scalar::f64; }
    bool forward() const { return problem.direction == Direction::forward; }
    /// From a row to the next, in values.
    std::uint64_t input_distance() const;
    std::uint64_t output_distance() const;
};

struct Timing {
    std::string device;
    double seconds = 0;
};

/// Each program defines this. It leaves the result in the trial's output.
Timing time_library(const Request& request, reference::Trial& trial);

/// The median time of one `launch`, from bursts that are long enough to hide the cost of `finish`.
double median_seconds(const std::function<void()>& launch, const std::function<void()>& finish);

}  // namespace fftpipe::peer
