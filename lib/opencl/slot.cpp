#include "opencl/slot.hpp"

#include "fftpipe/error.hpp"
#include "opencl/buffers.hpp"
#include "opencl/runner.hpp"
#include "plan/shape.hpp"

namespace fftpipe {

struct Slot::State {
    explicit State(Device& owner) : device(owner), queue(owner.state().new_queue()), runner(owner, queue()) {}

    StagedBuffer& reserve(std::optional<StagedBuffer>& buffer, std::size_t bytes) const {
        if (!buffer || buffer->host().size() < bytes)
            buffer.emplace(device.state(), queue, std::max<std::size_t>(bytes, 1));
        return *buffer;
    }

    Device& device;
    cl::CommandQueue queue;
    Runner runner;
    std::optional<StagedBuffer> input;
    std::optional<StagedBuffer> output;
    std::span<std::byte> result;
};

Slot::Slot(Device& device) : state_(translating_errors([&] { return std::make_unique<State>(device); })) {}

Slot::~Slot() = default;

std::span<std::byte> Slot::input(std::size_t bytes) {
    return translating_errors([&] { return state_->reserve(state_->input, bytes).host().first(bytes); });
}

void Slot::submit(const Transform& transform, const Rows& rows) {
    state_->result = {};
    if (rows.frames == 0) return;
    const std::size_t needed = input_bytes(transform.problem(), rows);
    const std::size_t produced = output_bytes(transform.problem(), rows);
    if (!state_->input || state_->input->host().size() < needed)
        throw UsageError("the rows reach past the slot's input");
    translating_errors([&] {
        const StagedBuffer& output = state_->reserve(state_->output, produced);
        state_->input->upload(needed);
        state_->runner.enqueue(transform, rows, state_->input->buffer()(), output.buffer()());
        output.download(produced);
        state_->queue.flush();
        state_->result = output.host().first(produced);
    });
}

std::span<std::byte> Slot::wait() {
    translating_errors([&] { state_->queue.finish(); });
    return state_->result;
}

}  // namespace fftpipe
