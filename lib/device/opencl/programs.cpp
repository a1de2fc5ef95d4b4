#include "device/opencl/cache.hpp"
#include "device/opencl/opencl_device.hpp"
#include "plan/program_text.hpp"

namespace fftpipe {
namespace {

// Without -w, some compilers print a count of warnings to the user's standard error.
constexpr const char* build_options = "-cl-std=CL1.2 -w";

/// A null program if the driver does not take the binary.
cl::Program load_program(const OpenclDevice& device, const std::vector<unsigned char>& binary) {
    if (binary.empty()) return {};
    try {
        cl::Program program(device.context, {device.handle}, cl::Program::Binaries{binary});
        program.build({device.handle}, build_options);
        return program;
    } catch (const cl::Error&) {
        return {};
    }
}

cl::Program build_program(const OpenclDevice& device, const std::string& source) {
    const DeviceInfo& info = device.info();
    CachedBinary cached(fmt::format("{}\n{}\n{}\n{}\n{}", info.name,
                                    device.handle.getInfo<CL_DEVICE_VERSION>(), info.driver, build_options,
                                    source));
    cl::Program program = load_program(device, cached.read());
    if (program() != nullptr) return program;
    cached.lock();
    program = load_program(device, cached.read());
    if (program() != nullptr) return program;

    program = cl::Program(device.context, source);
    try {
        program.build({device.handle}, build_options);
    } catch (const cl::BuildError&) {
        throw DeviceError(fmt::format("{} could not compile a kernel; try another with {}\n{}", info.name,
                                      setting("device"),
                                      program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle)));
    }
    // A caller's context may have other devices, whose binaries are empty.
    for (const std::vector<unsigned char>& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) cached.write(binary);
    }
    return program;
}

}  // namespace

cl::Program OpenclDevice::program(const Launch& launch, const FftProblem& problem) {
    return program(program_source(launch, problem));
}

cl::Program OpenclDevice::program(const std::string& source) {
    const std::lock_guard lock(mutex_);
    cl::Program& built = programs_[source];
    if (built() == nullptr) built = build_program(*this, source);
    return built;
}

}  // namespace fftpipe
