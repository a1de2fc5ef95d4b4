// A step of the build: `write_programs PARTS` writes the sources of the built-in programs into the current
// folder, the list of them, and for each of PARTS runs of clang a file with its arguments.
#include <spdlog/fmt/fmt.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "device/builtin/compile/usual_problems.hpp"
#include "device/builtin/instruction_sets.hpp"
#include "device/builtin/programs.hpp"
#include "embedded_builtin.hpp"
#include "fftpipe/error.hpp"
#include "plan/plan.hpp"
#include "plan/tile.hpp"

namespace fftpipe {
namespace {

/// By their keys.
using Sources = std::map<std::uint64_t, std::string>;

Sources sources_for(const InstructionSet& set) {
    Sources sources;
    const auto add = [&](const Launch& launch, const FftProblem& problem) {
        sources[program_key(launch, problem)] = fmt::format(
            "{}#line 1 \"library.cl\"\n{}{}#line 1 \"main.cl\"\n{}", program_defines(launch, problem).text,
            embedded_builtin("library.cl"), entry_source(launch, problem), embedded_builtin("main.cl"));
    };
    for (const Scalar precision : {Scalar::f32, Scalar::f64}) {
        for (const Kernel kernel :
             {Kernel::rows, Kernel::stacked, Kernel::columns, Kernel::pointwise, Kernel::bands, Kernel::pool,
              Kernel::cross_pool, Kernel::overlap_add, Kernel::transpose}) {
            const Tile tile{
                .size = kernel == Kernel::rows || kernel == Kernel::stacked || kernel == Kernel::columns,
                .serial = true,
                .lanes = native_lanes(size_of(precision), set.limits()),
                .stack_size = kernel == Kernel::stacked};
            Launch launch{{}, kernel, tile};
            launch.general = true;
            add(launch, {.store = {.scalar = precision}});
        }
    }
    if (set.only_general) return sources;
    for (const FftProblem& problem : usual_problems()) {
        for (const Launch& launch : plan_fft(problem, set.limits()).launches) add(launch, problem);
    }
    return sources;
}

/// Leaves a file alone that has the text already, so that the build does not compile it again.
void update_file(const std::string& name, const std::string& text) {
    std::ostringstream old;
    old << std::ifstream(name).rdbuf();
    if (old.str() != text && !(std::ofstream(name) << text << std::flush))
        throw Error("cannot write " + name);
}

/// A source is named by its hash, so a file of arguments changes exactly when one of its sources does.
void write_programs(std::size_t parts) {
    std::vector<std::string> arguments(parts);
    std::set<std::string> files;
    std::string declarations;
    std::string list;
    const auto add_source = [&](std::size_t part, const char* language, const std::string& text) {
        const std::string name = fmt::format("source_{:016x}.{}", stable_hash(text), language);
        update_file(name, text);
        files.insert(name);
        arguments[part] += name + "\n";
    };
    // The first part is the list, and each instruction set has an equal share of the others.
    const std::size_t share = (parts - 1) / instruction_sets.size();
    for (std::size_t index = instruction_sets.size(); index-- > 0;) {
        const InstructionSet& set = instruction_sets[index];
        const std::size_t first = 1 + index * share;
        std::fill_n(&arguments[first], share, fmt::format("{}\n", set.clang_options));
        std::size_t count = 0;
        for (const auto& [key, source] : sources_for(set)) {
            const std::string symbol = fmt::format("fftpipe_{}_{:016x}", set.name, key);
            add_source(first + count++ % share, "cl", fmt::format("#define PROGRAM {}\n{}", symbol, source));
            declarations += fmt::format("void {}(void);\n", symbol);
            list += fmt::format("    {{{:#x}, {}, {}}},\n", key, index, symbol);
        }
    }
    add_source(0, "c",
               declarations +
                   "const struct { unsigned long long key, instruction_set; void (*run)(void); }\n"
                   "fftpipe_compiled_programs[] = {\n" +
                   list + "    {0}};\n");
    for (std::size_t part = 0; part < parts; ++part)
        update_file(fmt::format("part_{}.txt", part), arguments[part]);
    for (const auto& entry : std::filesystem::directory_iterator(".")) {
        const std::string name = entry.path().filename();
        if (name.starts_with("source_") && !files.contains(name)) std::filesystem::remove(name);
    }
}

}  // namespace
}  // namespace fftpipe

int main(int count, char** arguments) try {
    if (count != 2) throw fftpipe::UsageError("usage: write_programs PARTS");
    fftpipe::write_programs(std::stoul(arguments[1]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
