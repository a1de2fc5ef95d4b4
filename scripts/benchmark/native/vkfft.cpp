#include "opencl_peer.hpp"

#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

namespace fftpipe::peer {

Timing time_library(const Request& request, reference::Trial& trial) {
    OpenClPeer peer(request, trial);
    cl_platform_id platform = nullptr;
    peer.device.getInfo(CL_DEVICE_PLATFORM, &platform);
    std::uint64_t input_size = trial.input().size();
    std::uint64_t output_size = trial.output().size();
    const std::vector<Axis>& axes = request.problem.axes;

    VkFFTConfiguration configuration{};
    configuration.FFTdim = axes.size();
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        configuration.size[axis] = axes[axes.size() - 1 - axis].length;
    configuration.numberBatches = request.rows.frames;
    configuration.doublePrecision = request.f64();
    configuration.performR2C = request.real();
    configuration.makeForwardPlanOnly = 1;
    configuration.platform = &platform;
    configuration.device = &peer.device();
    configuration.context = &peer.context();
    configuration.isInputFormatted = 1;  // out of place
    configuration.inputBufferStride[0] = axes.back().length;
    configuration.inputBuffer = &peer.input();
    configuration.inputBufferSize = &input_size;
    configuration.buffer = &peer.output();
    configuration.bufferSize = &output_size;
    VkFFTApplication application{};
    require_success(initializeVkFFT(&application, configuration), "planning");

    VkFFTLaunchParams launch{};
    launch.commandQueue = &peer.queue();
    return peer.time(trial,
                     [&] { require_success(VkFFTAppend(&application, -1, &launch), "the transform"); });
}

}  // namespace fftpipe::peer
