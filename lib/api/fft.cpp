#include "fftpipe/fft.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <optional>

#include "opencl/borrowed.hpp"
#include "opencl/runner.hpp"
#include "opencl/slot.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

/// Refuses counts whose sizes in bytes could overflow, and so pass for small.
const Rows& checked(const FftProblem& problem, const Rows& rows) {
    if (rows.channels == 0 || rows.pool == 0) throw UsageError("rows need a channel, and a pool a frame");
    const double row = static_cast<double>(input_bytes(problem, {}) + output_bytes(problem, {})) +
                       static_cast<double>(rows.hop) + static_cast<double>(problem.store.overlap_hop);
    const double bound =
        rows.channels * (row * static_cast<double>(rows.frames) + static_cast<double>(rows.channel_stride));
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
        : device(context.device_), transform(*device, problem), slot(*device) {
        if (context.queue_) runner.emplace(*device, context.queue_.get());
    }

    std::shared_ptr<Device> device;
    Transform transform;
    Slot slot;
    std::optional<Runner> runner;
};

Fft::Fft(const Context& context, const FftProblem& problem)
    : state_(std::make_unique<State>(context, problem)) {}

Fft::Fft(Fft&&) noexcept = default;
Fft& Fft::operator=(Fft&&) noexcept = default;
Fft::~Fft() = default;

std::string Fft::describe() const {
    return fftpipe::describe(state_->transform.plan());
}

std::size_t Fft::input_bytes(const Rows& rows) const {
    const FftProblem& problem = state_->transform.problem();
    return fftpipe::input_bytes(problem, checked(problem, rows));
}

std::size_t Fft::output_bytes(const Rows& rows) const {
    const FftProblem& problem = state_->transform.problem();
    return fftpipe::output_bytes(problem, checked(problem, rows));
}

void Fft::run(std::span<const std::byte> input, std::span<std::byte> output, const Rows& rows) {
    const std::size_t needed = input_bytes(rows);
    require_bytes("input", input.size(), needed);
    require_bytes("output", output.size(), output_bytes(rows));
    std::ranges::copy(input.first(needed), state_->slot.input(needed).begin());
    state_->slot.submit(state_->transform, rows);
    std::ranges::copy(state_->slot.wait(), output.begin());
}

void Fft::enqueue(_cl_mem* input, _cl_mem* output, const Rows& rows) {
    std::optional<Runner>& runner = state_->runner;
    if (!runner) throw UsageError("to use your own buffers, make the Context from your queue");
    if (input == output) throw UsageError("the input and the output must be two buffers");
    require_bytes("input", buffer_bytes(input), input_bytes(rows));
    require_bytes("output", buffer_bytes(output), output_bytes(rows));
    if (rows.frames > 0) runner->enqueue(state_->transform, rows, input, output);
}

}  // namespace fftpipe
