// The programs that the build has compiled.
#pragma once

#include "core/stable_hash.hpp"
#include "plan/program_text.hpp"

namespace fftpipe {

#define FFTPIPE_TABLE_POINTER(type, name) , const void*
/// Runs the work-groups from `first` up to `end`, as compile/main.cl declares.
using BuiltinProgram = void (*)(std::uint32_t first, std::uint32_t end, const void* input, void* output,
                                void* workspace, const RowRange*, const Shape*, const void* factors,
                                const std::int32_t* parameters TABLES(FFTPIPE_TABLE_POINTER));
#undef FFTPIPE_TABLE_POINTER

struct CompiledProgram {
    std::uint64_t key;
    std::uint64_t instruction_set;  ///< its index
    BuiltinProgram run;
};

/// The widest instruction set comes first, and a null program ends the list.
__attribute__((visibility("default"))) const CompiledProgram* compiled_programs();

inline std::uint64_t program_key(const Launch& launch, const FftProblem& problem) {
    return stable_hash(std::string(name_of(launch.kernel)) + program_defines(launch, problem).text);
}

}  // namespace fftpipe
