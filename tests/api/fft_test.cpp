#include "fftpipe/fft.hpp"

#include <doctest/doctest.h>

#include "api/support.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include "reference/check.hpp"

namespace fftpipe::test {
namespace {

using Bytes = std::vector<std::byte>;

bool is_right(const FftProblem& problem, const Rows& rows, const Bytes& input, const Bytes& output) {
    return reference::compare(problem, rows, input, output).relative_error <=
           reference::accuracy_bound(problem);
}

/// The device that the other tests use, as an application would find it. For the built-in one, any.
cl::Device own_device() {
    if (shared_context().device_name() == "builtin") return cl::Device::getDefault();
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if (device.getInfo<CL_DEVICE_NAME>().find(shared_context().device_name()) != std::string::npos) {
                return device;
            }
        }
    }
    throw Error("no device has the context's name");
}

TEST_CASE("a plan runs on host memory, again and in place") {
    const FftProblem problem = fft(256);
    Fft plan(shared_context(), problem);
    CHECK(plan.describe().find("256") != std::string::npos);
    for (const std::uint64_t frames : {3, 5000, 1}) {
        const Rows rows{.frames = frames};
        const Bytes input = reference::random_input(problem, rows, frames);
        Bytes data = input;
        REQUIRE(plan.output_bytes(rows) == data.size());
        plan.run(data, data, rows);
        CHECK(is_right(problem, rows, input, data));
    }
}

TEST_CASE("a plan runs on the caller's queue and buffers") {
    const cl::Device device = own_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    FftProblem several_launches = fft(2048);
    several_launches.classic = true;
    for (const FftProblem& problem : {fft(256), several_launches}) {
        Fft plan(Context(queue.get()), problem);
        const Rows rows{.frames = 7};
        const Bytes input = reference::random_input(problem, rows, 1);
        Bytes output(plan.output_bytes(rows));
        const cl::Buffer from(context, CL_MEM_READ_ONLY, input.size());
        const cl::Buffer to(context, CL_MEM_READ_WRITE, output.size());
        queue.enqueueWriteBuffer(from, CL_FALSE, 0, input.size(), input.data());
        plan.enqueue(from(), to(), rows);
        queue.enqueueReadBuffer(to, CL_TRUE, 0, output.size(), output.data());
        CHECK(is_right(problem, rows, input, output));
        CHECK_THROWS_AS(plan.enqueue(from(), to(), {.frames = 8}), UsageError);
        CHECK_THROWS_AS(plan.enqueue(to(), to(), rows), UsageError);
    }
}

TEST_CASE("short memory, bad rows and a missing queue are refused") {
    Fft plan(shared_context(), fft(256));
    Bytes row(plan.input_bytes());
    CHECK_THROWS_AS(plan.run(row, std::span(row).subspan(1)), UsageError);
    CHECK_THROWS_AS(plan.run(row, row, {.frames = 2}), UsageError);
    CHECK_THROWS_AS(plan.run(row, row, {.frames = std::uint64_t{1} << 61}), UsageError);
    CHECK_THROWS_AS(plan.run(row, row, {.channels = 0}), UsageError);
    CHECK_THROWS_AS(plan.enqueue(nullptr, nullptr), UsageError);
    CHECK_THROWS_AS(Fft(shared_context(), FftProblem{}), UsageError);
    CHECK_THROWS_AS(Context("no such device"), Error);
}

TEST_CASE("a partner whose place in bytes would overflow is refused") {
    FftProblem problem = fft(256);
    problem.store = {.value = Value::power, .cross_spectra = true};
    const Fft plan(shared_context(), problem);
    constexpr std::uint64_t far = std::uint64_t{1} << 61;
    CHECK(plan.input_bytes({.hop = 256, .partner_offset = 256}) == 4096);
    CHECK_THROWS_AS(plan.input_bytes({.hop = 256, .partner_offset = far}), UsageError);
    CHECK_THROWS_AS(plan.input_bytes({.channels = 2, .hop = 256, .partner_stride = far}), UsageError);
}

}  // namespace
}  // namespace fftpipe::test
