#include <mkl_dfti.h>

#include <memory>

#include "cpu_peer.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe::peer {
namespace {

void check_status(MKL_LONG status) {
    if (status != DFTI_NO_ERROR) throw Error(DftiErrorMessage(status));
}

std::shared_ptr<DFTI_DESCRIPTOR> descriptor_for(const Request& request) {
    std::vector<MKL_LONG> shape;
    for (const Axis& axis : request.problem.axes) shape.push_back(static_cast<MKL_LONG>(axis.length));
    const DFTI_CONFIG_VALUE domain = request.real() ? DFTI_REAL : DFTI_COMPLEX;
    const auto rank = static_cast<MKL_LONG>(shape.size());
    const auto of_one_axis = request.f64() ? DftiCreateDescriptor_d_1d : DftiCreateDescriptor_s_1d;
    const auto of_several = request.f64() ? DftiCreateDescriptor_d_md : DftiCreateDescriptor_s_md;
    DFTI_DESCRIPTOR_HANDLE made = nullptr;
    check_status(rank == 1 ? of_one_axis(&made, domain, shape[0])
                           : of_several(&made, domain, rank, shape.data()));
    return {made, [](DFTI_DESCRIPTOR_HANDLE owned) { DftiFreeDescriptor(&owned); }};
}

std::function<void()> plan_with_mkl(const Request& request, int threads, void* input, void* output) {
    const std::shared_ptr<DFTI_DESCRIPTOR> descriptor = descriptor_for(request);
    const auto set = [&](DFTI_CONFIG_PARAM name, auto value) {
        check_status(DftiSetValue(descriptor.get(), name, value));
    };
    set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    set(DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(threads));
    set(DFTI_NUMBER_OF_TRANSFORMS, static_cast<MKL_LONG>(request.rows.frames));
    set(DFTI_INPUT_DISTANCE, static_cast<MKL_LONG>(request.input_distance()));
    set(DFTI_OUTPUT_DISTANCE, static_cast<MKL_LONG>(request.output_distance()));
    if (request.real()) set(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
    check_status(DftiCommitDescriptor(descriptor.get()));
    const auto compute = request.forward() ? DftiComputeForward : DftiComputeBackward;
    return [=] { check_status(compute(descriptor.get(), input, output)); };
}

}  // namespace

Timing time_library(const Request& request, reference::Trial& trial) {
    return time_on_cpu(request, trial, plan_with_mkl);
}

}  // namespace fftpipe::peer
