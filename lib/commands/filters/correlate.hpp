// What becomes of a correlation, other than its numbers. Each takes the task from `fir_task`.
#pragma once

#include "commands/filters/taps.hpp"
#include "dsp/matches.hpp"

namespace fftpipe {

/// The input's samples on their way from the thread that reads them to the one that scores the results.
class Echo;

/// The same signal, whose samples also go to `echo`.
std::unique_ptr<Source> echoed(std::unique_ptr<Source> signal, std::shared_ptr<Echo>& echo);

/// Has the task write the best matches as CSV. `lead` is that of its `Stretch`.
void list_matches(Task& task, const Taps& reference, const std::shared_ptr<Echo>& echo, std::uint64_t lead,
                  const MatchSearch& search, const TaskSetup& setup);

/// Has the task draw a line plot.
void plot_correlation(Task& task, const Taps& reference, const PlotSettings& plot, const TaskSetup& setup);

}  // namespace fftpipe
