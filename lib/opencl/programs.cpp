#include "opencl/programs.hpp"

#include <spdlog/fmt/fmt.h>

#include "embedded_kernels.hpp"
#include "fftpipe/error.hpp"
#include "opencl/binary_cache.hpp"
#include "plan/program_text.hpp"

namespace fftpipe {
namespace {

// Without -w, some compilers print a count of warnings to the user's standard error.
constexpr const char* build_options = "-cl-std=CL1.2 -w";

std::string source_of(const Launch& launch, const FftProblem& problem) {
    std::string source = program_header(launch, problem);
    for (const char* file : program_files(launch)) {
        source += fmt::format("#line 1 \"{}\"\n{}", file, embedded_kernels(file));
    }
    return source;
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device)
    : context_(std::move(context)), device_(std::move(device)) {}

cl::Program Programs::get(const Launch& launch, const FftProblem& problem) {
    return get(source_of(launch, problem));
}

cl::Program Programs::get(const std::string& source) {
    const std::lock_guard lock(mutex_);
    cl::Program& program = built_[source];
    if (program() == nullptr) program = build(source);
    return program;
}

cl::Program Programs::build(const std::string& source) const {
    CachedBinary cached(fmt::format("{}\n{}\n{}\n{}\n{}", device_.getInfo<CL_DEVICE_NAME>(),
                                    device_.getInfo<CL_DEVICE_VERSION>(),
                                    device_.getInfo<CL_DRIVER_VERSION>(), build_options, source));
    cl::Program program = load(cached.read());
    if (program() != nullptr) return program;
    cached.lock();
    program = load(cached.read());
    if (program() != nullptr) return program;

    program = cl::Program(context_, source);
    try {
        program.build({device_}, build_options);
    } catch (const cl::BuildError& error) {
        throw Error(fmt::format("{} could not compile a kernel; try another with --device\n{}",
                                device_.getInfo<CL_DEVICE_NAME>(),
                                program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
    }
    // A caller's context may have other devices, whose binaries are empty.
    for (const std::vector<unsigned char>& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
        if (!binary.empty()) cached.write(binary);
    }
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

}  // namespace fftpipe
