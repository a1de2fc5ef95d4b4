#include "opencl/runner.hpp"

#include "fftpipe/error.hpp"
#include "opencl/buffers.hpp"
#include "opencl/transform_state.hpp"
#include "plan/dispatch.hpp"

namespace fftpipe {

struct Runner::State {
    Device::State& device;
    cl::CommandQueue queue;
    std::array<cl::Buffer, 2> scratch;

    void launch(Transform::State& transform, std::size_t index, const Dispatch& work, cl_mem input,
                cl_mem output) {
        cl::Kernel& kernel = transform.kernels[index];
        const std::size_t group = transform.plan.launches[index].tile.group_size();
        const std::lock_guard lock(transform.mutex);
        kernel.setArg(parameter::input, index == 0 ? cl::Buffer(input, true) : scratch[(index - 1) % 2]);
        const bool last = index + 1 == transform.kernels.size();
        kernel.setArg(parameter::output, last ? cl::Buffer(output, true) : scratch[index % 2]);
        kernel.setArg(parameter::extent, work.extent);
        device.gate.enqueue(queue, kernel, work.groups * group, group);
    }
};

Runner::Runner(Device& device, cl_command_queue queue)
    : state_(
          new State{device.state(), translating_errors([&] { return cl::CommandQueue(queue, true); }), {}}) {}

Runner::~Runner() = default;

void Runner::enqueue(const Transform& transform, const Rows& rows, cl_mem input, cl_mem output) {
    const FftGpuPlan& plan = transform.plan();
    if (rows.channels == 0 || rows.pool == 0) throw UsageError("rows need a channel, and a pool a frame");
    if (rows.hop != 0 && plan.problem.axes.size() > 1) throw UsageError("a hop needs a single axis");
    const DeviceLimits& limits = state_->device.info.limits;
    const std::uint64_t piece = frames_per_piece(plan, rows, limits);
    translating_errors([&] {
        for (std::size_t i = 0; i < state_->scratch.size(); ++i) {
            grow(state_->scratch[i], state_->device, plan.scratch_bytes(i) * piece * rows.channels);
        }
        for (std::uint64_t first = 0; first < rows.frames; first += piece) {
            for (std::size_t index = 0; index < plan.launches.size(); ++index) {
                const Dispatch work =
                    dispatch(plan, index, rows, {first, std::min(piece, rows.frames - first)}, limits);
                state_->launch(transform.state(), index, work, input, output);
            }
        }
    });
}

}  // namespace fftpipe
