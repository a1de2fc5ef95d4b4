#include "opencl_peer.hpp"

#include <clFFT.h>

namespace fftpipe::peer {

Timing time_library(const Request& request, reference::Trial& trial) {
    OpenClPeer peer(request, trial);
    clfftSetupData setup;
    clfftInitSetupData(&setup);
    require_success(clfftSetup(&setup), "set-up");

    std::vector<std::size_t> lengths;
    for (const Axis& axis : request.problem.axes) lengths.insert(lengths.begin(), axis.length);
    clfftPlanHandle plan = 0;
    require_success(
        clfftCreateDefaultPlan(&plan, peer.context(), static_cast<clfftDim>(lengths.size()), lengths.data()),
        "planning");
    clfftSetPlanPrecision(plan, request.f64() ? CLFFT_DOUBLE : CLFFT_SINGLE);
    clfftSetLayout(plan, request.real() ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED,
                   request.real() ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_COMPLEX_INTERLEAVED);
    clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
    clfftSetPlanBatchSize(plan, request.rows.frames);
    clfftSetPlanDistance(plan, request.input_distance(), request.output_distance());
    clfftSetPlanScale(plan, CLFFT_BACKWARD, 1);
    require_success(clfftBakePlan(plan, 1, &peer.queue(), nullptr, nullptr), "compiling");

    Timing timing = peer.time(trial, [&] {
        require_success(
            clfftEnqueueTransform(plan, request.forward() ? CLFFT_FORWARD : CLFFT_BACKWARD, 1, &peer.queue(),
                                  0, nullptr, nullptr, &peer.input(), &peer.output(), nullptr),
            "the transform");
    });
    clfftTeardown();
    return timing;
}

}  // namespace fftpipe::peer
