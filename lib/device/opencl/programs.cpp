#include "device/opencl/programs.hpp"

#include "device/opencl/cache.hpp"

namespace fftpipe {
namespace {

// Without -w, some compilers print a count of warnings to the user's standard error.
constexpr const char* build_options = "-cl-std=CL1.2 -w";

}  // namespace

void Program::keep() {
    if (!is_new.exchange(false)) return;
    // A caller's context may have other devices, whose binaries are empty.
    for (const std::vector<unsigned char>& binary : handle.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) write_cached_binary(identity, binary);
    }
}

Program& Programs::get(const std::string& source) {
    const std::lock_guard lock(mutex_);
    Program& program = built_[source];
    if (program.handle() != nullptr) return program;
    program.identity = fmt::format("{}\n{}\n{}\n{}\n{}", device_.getInfo<CL_DEVICE_NAME>(),
                                   device_.getInfo<CL_DEVICE_VERSION>(), device_.getInfo<CL_DRIVER_VERSION>(),
                                   build_options, source);
    program.handle = load(read_cached_binary(program.identity));
    program.is_new = program.handle() == nullptr;
    if (program.is_new) program.handle = compile(source);
    return program;
}

/// A null program if the driver does not take the binary.
cl::Program Programs::load(const std::vector<unsigned char>& binary) const {
    if (binary.empty()) return {};
    try {
        cl::Program program(context_, {device_}, cl::Program::Binaries{binary});
        program.build({device_}, build_options);
        return program;
    } catch (const cl::Error&) {
        return {};
    }
}

cl::Program Programs::compile(const std::string& source) const {
    cl::Program program(context_, source);
    try {
        program.build({device_}, build_options);
    } catch (const cl::BuildError&) {
        throw DeviceFailure(device_.getInfo<CL_DEVICE_NAME>() + " could not compile a kernel",
                            program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
    }
    return program;
}

}  // namespace fftpipe
