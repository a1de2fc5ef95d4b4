#include "opencl/timing.hpp"

#include <algorithm>
#include <chrono>

#include "core/arithmetic.hpp"
#include "embedded_kernels.hpp"
#include "opencl/buffers.hpp"
#include "opencl/runner.hpp"

namespace fftpipe {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds gpu_budget(40);
constexpr std::chrono::milliseconds cpu_budget(400);
constexpr std::size_t fewest_runs = 5;

/// By the host's clock, from before the first launch until the queue is empty.
template <typename Enqueue>
double median_seconds(const cl::CommandQueue& queue, Clock::duration budget, Enqueue enqueue) {
    enqueue();
    queue.finish();
    std::vector<double> seconds;
    for (const auto end = Clock::now() + budget; seconds.size() < fewest_runs || Clock::now() < end;) {
        const auto start = Clock::now();
        enqueue();
        queue.finish();
        seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
}

/// With a kernel of our own, since a CPU runtime's copy command uses one core.
double copy_rate(Device::State& device, const cl::CommandQueue& queue, Clock::duration budget,
                 std::size_t bytes) {
    const cl_uint run = device.info.limits.gpu ? 1 : 1024;
    const std::size_t group = device.info.limits.gpu ? 256 : 1;
    bytes = round_up(bytes, sizeof(cl_uint4) * run * group);
    const cl::Buffer from = device_buffer(device, bytes);
    const cl::Buffer to = device_buffer(device, bytes);
    queue.enqueueFillBuffer(from, cl_uint4{{0x3f9d70a4, 0xc0490fdb, 0x402df854, 0xbeaaaaab}}, 0, bytes);
    cl::Kernel copy(device.programs.get(std::string(embedded_kernels("copy.cl"))), "copy");
    copy.setArg(0, from);
    copy.setArg(1, to);
    copy.setArg(2, run);
    const std::size_t items = bytes / sizeof(cl_uint4) / run;
    return 2.0 * static_cast<double>(bytes) / median_seconds(queue, budget, [&] {
               queue.enqueueNDRangeKernel(copy, cl::NullRange, items, group);
           });
}

}  // namespace

DeviceTiming time_on_device(Device& device, const Transform& transform, const Rows& rows,
                            std::span<const std::byte> input, std::span<std::byte> output) {
    return translating_errors([&] {
        const cl::CommandQueue queue = device.state().new_queue();
        const Clock::duration budget = device.info().limits.gpu ? gpu_budget : cpu_budget;
        DeviceTiming timing;
        timing.copy_bytes_per_second =
            copy_rate(device.state(), queue, budget, (input.size() + output.size()) / 2);

        const cl::Buffer from = device_buffer(device.state(), input.size());
        const cl::Buffer to = device_buffer(device.state(), output.size());
        queue.enqueueWriteBuffer(from, CL_TRUE, 0, input.size(), input.data());
        // All ones is NaN, so a value that no kernel writes cannot pass a check.
        queue.enqueueFillBuffer(to, cl_ushort{0xffff}, 0, output.size());
        Runner runner(device, queue());
        timing.seconds =
            median_seconds(queue, budget, [&] { runner.enqueue(transform, rows, from(), to()); });
        queue.enqueueReadBuffer(to, CL_TRUE, 0, output.size(), output.data());
        return timing;
    });
}

}  // namespace fftpipe
