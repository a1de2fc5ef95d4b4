#include "fftpipe/fft.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "device/opencl/opencl.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

/// Refuses counts whose sizes in bytes could overflow, and so pass for small.
const Rows& checked(const FftProblem& problem, const Rows& rows) {
    if (rows.channels == 0 || rows.pool == 0) throw UsageError("rows need a channel, and a pool a frame");
    const double row = static_cast<double>(input_bytes(problem, {}) + output_bytes(problem, {})) +
                       static_cast<double>(rows.hop) + static_cast<double>(problem.store.overlap_hop);
    const double partner = problem.store.cross_spectra ? static_cast<double>(rows.partner_offset) +
                                                             static_cast<double>(rows.partner_stride)
                                                       : 0;
    const double bound = rows.channels * (row * static_cast<double>(rows.frames) +
                                          static_cast<double>(rows.channel_stride) + partner);
    if (bound > 0x1p56) throw UsageError("these rows are more than any memory holds");
    return rows;
}

void require_bytes(const char* name, std::size_t held, std::size_t needed) {
    if (held < needed)
        throw UsageError(fmt::format("the {} has {} bytes, and these rows need {}", name, held, needed));
}

}  // namespace

struct Fft::State {
    State(const Context& context, const FftProblem& problem)
        : device(context.device_), transform(device->prepare(problem)), slot(device->make_slot()) {
        if (context.queue_) callers_queue = slot_on_queue(*device, context.queue_.get());
    }

    std::shared_ptr<Device> device;
    std::unique_ptr<const Transform> transform;
    std::unique_ptr<Slot> slot;
    std::unique_ptr<Slot> callers_queue;
};

Fft::Fft(const Context& context, const FftProblem& problem)
    : state_(std::make_unique<State>(context, problem)) {}

Fft::Fft(Fft&&) noexcept = default;
Fft& Fft::operator=(Fft&&) noexcept = default;
Fft::~Fft() = default;

std::string Fft::describe() const {
    return fftpipe::describe(state_->transform->plan());
}

std::size_t Fft::input_bytes(const Rows& rows) const {
    const FftProblem& problem = state_->transform->problem();
    return fftpipe::input_bytes(problem, checked(problem, rows));
}

std::size_t Fft::output_bytes(const Rows& rows) const {
    const FftProblem& problem = state_->transform->problem();
    return fftpipe::output_bytes(problem, checked(problem, rows));
}

void Fft::run(std::span<const std::byte> input, std::span<std::byte> output, const Rows& rows) {
    const std::size_t needed = input_bytes(rows);
    require_bytes("input", input.size(), needed);
    require_bytes("output", output.size(), output_bytes(rows));
    std::ranges::copy(input.first(needed), state_->slot->input(needed).begin());
    state_->slot->submit(*state_->transform, rows);
    std::ranges::copy(state_->slot->wait(), output.begin());
}

void Fft::enqueue(_cl_mem* input, _cl_mem* output, const Rows& rows) {
    if (!state_->callers_queue) throw UsageError("to use your own buffers, make the Context from your queue");
    if (input == output) throw UsageError("the input and the output must be two buffers");
    const std::unique_ptr<Buffer> from = borrow_buffer(input);
    const std::unique_ptr<Buffer> to = borrow_buffer(output);
    require_bytes("input", from->bytes, input_bytes(rows));
    require_bytes("output", to->bytes, output_bytes(rows));
    if (rows.frames > 0) state_->callers_queue->enqueue(*state_->transform, rows, *from, *to);
}

}  // namespace fftpipe
