#include "opencl_peer.hpp"

#include "fftpipe/error.hpp"

namespace fftpipe::peer {
namespace {

cl::Device first_device(cl_device_type kind) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        cl_device_id found = nullptr;
        if (clGetDeviceIDs(platform(), kind, 1, &found, nullptr) == CL_SUCCESS) return cl::Device(found);
    }
    throw Error("no OpenCL device of that kind");
}

}  // namespace

OpenClPeer::OpenClPeer(const Request& request, reference::Trial& trial)
    : device(first_device(request.gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU)),
      context(device),
      queue(context, device),
      input(context, CL_MEM_READ_WRITE, trial.input().size()),
      output(context, CL_MEM_READ_WRITE, trial.output().size()) {
    queue.enqueueWriteBuffer(input, CL_TRUE, 0, trial.input().size(), trial.input().data());
}

Timing OpenClPeer::time(reference::Trial& trial, const std::function<void()>& launch) const {
    launch();  // some drivers compile at the first launch
    queue.finish();
    const double seconds = trial.in_turn([&] { return median_seconds(launch, [&] { queue.finish(); }); });
    queue.enqueueReadBuffer(output, CL_TRUE, 0, trial.output().size(), trial.output().data());
    return {device.getInfo<CL_DEVICE_NAME>(), seconds};
}

void require_success(int status, const char* step) {
    if (status != 0) throw Error(std::string(step) + " failed with status " + std::to_string(status));
}

}  // namespace fftpipe::peer
