#include <numbers>

#include "opencl/buffers.hpp"
#include "opencl/runner.hpp"
#include "opencl/transform_state.hpp"

namespace fftpipe {
namespace {

/// Bluestein's filter is a spectrum. The kernels compute it, as they do every other.
cl::Buffer transformed(Device& device, const cl::CommandQueue& queue, const cl::Buffer& values,
                       const Table& table, const FftGpuPlan& plan) {
    FftProblem problem{.axes = {{table.transform_length, table.transform_length}},
                       .one_off = plan.problem.one_off,
                       .schedule = plan.schedule()};
    problem.load.scalar = problem.store.scalar =
        plan.problem.store.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
    const Transform transform(device, problem);
    cl::Buffer spectrum = device_buffer(device.state(), table.bytes);
    const std::size_t used = table.transform_length * 2 * size_of(problem.store.scalar);
    queue.enqueueCopyBuffer(values, spectrum, used, used, table.bytes - used);
    Runner runner(device, queue());
    runner.enqueue(transform, {}, values(), spectrum());
    queue.finish();
    return spectrum;
}

cl::Buffer upload(Device& device, const cl::CommandQueue& queue, const Table& table, const FftGpuPlan& plan) {
    cl::Buffer buffer = device_buffer(device.state(), table.bytes);
    void* memory = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, table.bytes);
    table.fill({static_cast<std::byte*>(memory), table.bytes});
    queue.enqueueUnmapMemObject(buffer, memory);
    return table.transform_length == 0 ? buffer : transformed(device, queue, buffer, table, plan);
}

template <typename Real>
std::array<Real, 4> factors_of(const Launch& launch, const FftProblem& problem) {
    const Logarithm logarithm = problem.store.logarithm.value_or(Logarithm{});
    return {static_cast<Real>(launch.scale), static_cast<Real>(problem.load.preemphasis),
            std::max(static_cast<Real>(logarithm.floor), std::numeric_limits<Real>::min()),
            static_cast<Real>(logarithm.factor * std::numbers::ln2)};
}

cl::Kernel prepare(Device& device, const cl::CommandQueue& queue, Transform::State& state,
                   const Launch& launch) {
    const FftProblem& problem = state.plan.problem;
    cl::Kernel kernel(device.state().programs.get(launch, problem), "run");
    if (problem.store.scalar == Scalar::f64) {
        kernel.setArg(parameter::factors, factors_of<double>(launch, problem));
    } else {
        kernel.setArg(parameter::factors, factors_of<float>(launch, problem));
    }
    cl_uint place = parameter::first_table;
    for (const std::optional<Table>& table : tables_of(launch, problem)) {
        if (table && !state.tables.contains(table->identity)) {
            state.tables[table->identity] = upload(device, queue, *table, state.plan);
        }
        kernel.setArg(place++, table ? state.tables[table->identity] : cl::Buffer());
    }
    if (launch.shared) kernel.setArg(parameter::shape, launch.shape);
    return kernel;
}

}  // namespace

Transform::Transform(Device& device, const FftProblem& problem) : state_(std::make_unique<State>()) {
    state_->plan = plan_fft(problem, device.info().limits);
    translating_errors([&] {
        const cl::CommandQueue queue = device.state().new_queue();
        for (const Launch& launch : state_->plan.launches)
            state_->kernels.push_back(prepare(device, queue, *state_, launch));
        queue.finish();
    });
}

Transform::~Transform() = default;

const FftProblem& Transform::problem() const {
    return state_->plan.problem;
}

const FftGpuPlan& Transform::plan() const {
    return state_->plan;
}

}  // namespace fftpipe
