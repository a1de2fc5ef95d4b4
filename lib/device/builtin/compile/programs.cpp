#include "device/builtin/programs.hpp"

/// write_programs.cpp generates it.
extern "C" const fftpipe::CompiledProgram fftpipe_compiled_programs[];

const fftpipe::CompiledProgram* fftpipe::compiled_programs() {
    return fftpipe_compiled_programs;
}
