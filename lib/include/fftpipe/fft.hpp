#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "fftpipe/context.hpp"
#include "fftpipe/error.hpp"
#include "fftpipe/problem.hpp"

namespace fftpipe {

/// The `FftGpuPlan` of a problem, built for a device and ready to run. Building takes up to seconds for
/// kernels that are not in the cache, so keep it. One thread uses it at a time.
class __attribute__((visibility("default"))) Fft {
public:
    /// Throws `UsageError` for a problem that contradicts itself, and `Error` for one that does not fit.
    Fft(const Context& context, const FftProblem& problem);
    Fft(Fft&&) noexcept;
    Fft& operator=(Fft&&) noexcept;
    ~Fft();

    /// The plan, a line for each launch.
    std::string describe() const;

    std::size_t input_bytes(const Rows& rows = {}) const;
    std::size_t output_bytes(const Rows& rows = {}) const;

    /// Transforms host memory, and returns when it is done. The two may be the same memory.
    /// Throws `UsageError` if either is too short.
    void run(std::span<const std::byte> input, std::span<std::byte> output, const Rows& rows = {});

    /// Enqueues the transform on the context's queue, and returns at once. The buffers must not overlap.
    /// Throws `UsageError` if either is too short, or if the context was not made from a queue.
    void enqueue(_cl_mem* input, _cl_mem* output, const Rows& rows = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
