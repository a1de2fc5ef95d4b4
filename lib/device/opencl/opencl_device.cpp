#include "device/opencl/opencl_device.hpp"

#include "device/opencl/opencl.hpp"
#include "embedded_bench.hpp"
#include "plan/program_text.hpp"

namespace fftpipe {
namespace {

/// The places of a kernel's parameters, as main.cl declares them. The shape follows the tables.
namespace parameter {
enum : cl_uint { input, output, rows, factors, offsets, first_table };
}

struct OpenclBuffer final : Buffer {
    ~OpenclBuffer() override {
        if (pinned() != nullptr)
            clEnqueueUnmapMemObject(transfers(), pinned(), host.data(), 0, nullptr, nullptr);
        if (transfers() != nullptr) clFinish(transfers());
    }

    cl::Buffer memory;
    cl::Buffer pinned;
    cl::CommandQueue transfers;
};

const cl::Buffer& memory_of(const Buffer& buffer) {
    return static_cast<const OpenclBuffer&>(buffer).memory;
}

struct OpenclTransform final : Transform {
    OpenclTransform(OpenclDevice& device, FftGpuPlan planned)
        : Transform(std::move(planned)), handle(device.handle) {
        for (const Launch& launch : plan().launches) {
            programs.push_back(&device.programs.get(program_source(launch, problem())));
            cl::Kernel& kernel = kernels.emplace_back(programs.back()->handle, "run");
            const auto set_factors = [&](const auto& factors) {
                kernel.setArg(parameter::factors, 4 * sizeof factors[0], factors.data());
                kernel.setArg(parameter::offsets, 2 * sizeof factors[0], &factors[4]);
            };
            if (problem().store.scalar == Scalar::f64) {
                set_factors(factors_for<double>(launch));
            } else {
                set_factors(factors_for<float>(launch));
            }
            cl_uint place = parameter::first_table;
            for (const Buffer* table : tables_for(launch, device))
                kernel.setArg(place++, table != nullptr ? memory_of(*table) : cl::Buffer());
            if (launch.shared) kernel.setArg(place, launch.shape);
        }
    }

    bool has_new_programs() const override {
        return std::ranges::any_of(programs, [](const Program* program) { return program->is_new.load(); });
    }

    void keep_programs() const override {
        translating_errors([&] { std::ranges::for_each(programs, &Program::keep); });
    }

    // Asked only after a failure, since some drivers promise less than they run.
    std::uint32_t group_limit() const override {
        std::size_t limit = Transform::group_limit();
        for (const cl::Kernel& kernel : kernels) {
            translating_errors(
                [&] { limit = std::min(limit, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(handle)); });
        }
        return limit;
    }

    const cl::Device handle;
    std::vector<Program*> programs;
    /// One for each launch, with all arguments set but the input, the output and the rows.
    mutable std::vector<cl::Kernel> kernels;
    /// Held from setting a kernel's arguments until it is enqueued.
    mutable std::mutex mutex;
};

class OpenclSlot final : public Slot {
public:
    OpenclSlot(OpenclDevice& device, cl::CommandQueue queue)
        : Slot(device.info().limits), device_(device), queue_(std::move(queue)) {}

    std::unique_ptr<Buffer> make_buffer(std::size_t bytes, Use use) override {
        auto made = std::make_unique<OpenclBuffer>();
        made->bytes = bytes;
        if (use == Use::transfers) made->transfers = queue_;
        translating_errors([&] { gpu_ ? allocate_on_gpu(*made, use) : allocate_on_host(*made); });
        return made;
    }

    // A transfer between a buffer and its own host memory is allowed, and copies nothing.
    void upload(const Buffer& to, std::size_t bytes) override {
        translating_errors(
            [&] { queue_.enqueueWriteBuffer(memory_of(to), CL_FALSE, 0, bytes, to.host.data()); });
    }

    void download(const Buffer& from, std::size_t bytes) override {
        translating_errors(
            [&] { queue_.enqueueReadBuffer(memory_of(from), CL_FALSE, 0, bytes, from.host.data()); });
    }

    void write(const Buffer& to, std::size_t offset, const Fill& fill) override {
        translating_errors([&] {
            const std::size_t bytes = to.bytes - offset;
            void* const mapped = queue_.enqueueMapBuffer(memory_of(to), CL_TRUE,
                                                         CL_MAP_WRITE_INVALIDATE_REGION, offset, bytes);
            fill({static_cast<std::byte*>(mapped), bytes});
            queue_.enqueueUnmapMemObject(memory_of(to), mapped);
        });
    }

    // With a kernel of our own, since a CPU runtime's copy command uses one core.
    void copy(const Buffer& from, const Buffer& to) override {
        translating_errors([&] {
            const cl_uint run = gpu_ ? 1 : copy_unit / sizeof(cl_uint4);
            if (copy_() == nullptr)
                copy_ = {device_.programs.get(std::string(embedded_bench("copy.cl"))).handle, "copy"};
            copy_.setArg(0, memory_of(from));
            copy_.setArg(1, memory_of(to));
            copy_.setArg(2, run);
            queue_.enqueueNDRangeKernel(copy_, cl::NullRange, from.bytes / sizeof(cl_uint4) / run,
                                        gpu_ ? 256 : 1);
        });
    }

    void flush() override {
        translating_errors([&] { queue_.flush(); });
    }

    void finish() override {
        translating_errors([&] { queue_.finish(); });
    }

private:
    void allocate_on_host(OpenclBuffer& buffer) const {
        auto own = std::make_unique<HostBuffer>(buffer.bytes);
        buffer.host = own->host;
        buffer.memory = {device_.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, own->bytes,
                         own->host.data()};
        buffer.memory.setDestructorCallback(
            [](cl_mem, void* owned) { delete static_cast<HostBuffer*>(owned); }, own.release());
    }

    void allocate_on_gpu(OpenclBuffer& buffer, Use use) const {
        const std::size_t bytes = buffer.bytes;
        buffer.memory = {device_.context, CL_MEM_READ_WRITE, bytes};
        if (use != Use::transfers) return;
        buffer.pinned = {device_.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes};
        void* const mapped =
            queue_.enqueueMapBuffer(buffer.pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
        buffer.host = {static_cast<std::byte*>(mapped), bytes};
    }

    void launch(const Transform& transform, std::size_t index, const Dispatch& work, const Buffer& from,
                const Buffer& to) override {
        const auto& built = static_cast<const OpenclTransform&>(transform);
        const std::size_t group = transform.plan().launches[index].tile.group_size();
        const std::lock_guard lock(built.mutex);
        translating_errors([&] {
            cl::Kernel& kernel = built.kernels[index];
            kernel.setArg(parameter::input, memory_of(from));
            kernel.setArg(parameter::output, memory_of(to));
            kernel.setArg(parameter::rows, work.rows);
            device_.gate.enqueue(queue_, kernel, work.groups * group, group);
        });
    }

    OpenclDevice& device_;
    const bool gpu_ = device_.info().limits.gpu;
    const cl::CommandQueue queue_;
    cl::Kernel copy_;
};

}  // namespace

std::unique_ptr<Slot> OpenclDevice::make_slot() {
    return translating_errors(
        [&] { return std::make_unique<OpenclSlot>(*this, cl::CommandQueue(context, handle)); });
}

FftGpuPlan OpenclDevice::plan(const FftProblem& problem) const {
    if (info().kind != DeviceInfo::Kind::emulated || problem.schedule) return Device::plan(problem);
    FftProblem as_on_a_gpu = problem;
    as_on_a_gpu.schedule = Schedule::group;
    return Device::plan(as_on_a_gpu);
}

std::unique_ptr<const Transform> OpenclDevice::build(FftGpuPlan plan) {
    // An emulated GPU's driver would kill the process.
    if (info().kind == DeviceInfo::Kind::emulated && plan.schedule() == Schedule::serial)
        throw DeviceFailure(info().name + " cannot run the serial schedule");
    return translating_errors([&] { return std::make_unique<OpenclTransform>(*this, std::move(plan)); });
}

std::shared_ptr<_cl_command_queue> retain_queue(cl_command_queue queue) {
    if (!has_opencl_library()) throw DeviceError("a queue needs libOpenCL.so.1, which was not found");
    return translating_errors([&] {
        const auto owner = std::make_shared<cl::CommandQueue>(queue, true);
        if ((owner->getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
            throw UsageError("a plan's launches depend on each other, so they need an in-order queue");
        }
        return std::shared_ptr<_cl_command_queue>(owner, queue);
    });
}

std::unique_ptr<Slot> slot_on_queue(Device& device, cl_command_queue queue) {
    return std::make_unique<OpenclSlot>(dynamic_cast<OpenclDevice&>(device), cl::CommandQueue(queue, true));
}

std::unique_ptr<Buffer> borrow_buffer(cl_mem memory) {
    auto buffer = std::make_unique<OpenclBuffer>();
    buffer->memory = translating_errors([&] { return cl::Buffer(memory, true); });
    buffer->bytes = buffer->memory.getInfo<CL_MEM_SIZE>();
    return buffer;
}

}  // namespace fftpipe
