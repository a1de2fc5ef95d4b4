#include "cpu_peer.hpp"

#include <algorithm>

#include "core/cores.hpp"
#include "device/buffer.hpp"

namespace fftpipe::peer {

Timing time_on_cpu(const Request& request, reference::Trial& trial, CpuPlanner plan) {
    const HostBuffer input(trial.input().size());
    const HostBuffer output(trial.output().size());
    const auto threads = static_cast<int>(cores_allowed());
    // Planning may time its candidates, so it too needs the machine to itself.
    const double seconds = trial.in_turn([&] {
        const std::function<void()> execute = plan(request, threads, input.host.data(), output.host.data());
        std::ranges::copy(trial.input(), input.host.begin());
        return median_seconds(execute, [] {});
    });
    std::ranges::copy(output.host, trial.output().begin());
    return {std::to_string(threads) + " CPU threads", seconds};
}

}  // namespace fftpipe::peer
