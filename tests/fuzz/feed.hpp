#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "fftpipe/error.hpp"
#include "io/bytes/descriptor.hpp"
#include "io/entry.hpp"
#include "io/values/numbers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace fftpipe::fuzz {

/// Aborts where `source` breaks one of its promises.
inline void drain(Source& source, std::uint64_t skipped) {
    constexpr std::size_t largest_step = 1 << 22;
    const ArrayInfo& array = source.info().array;
    const std::uint64_t announced = array.dimensions.front().size;
    const std::size_t step = array.step_bytes();
    if (step > largest_step) return;
    std::vector<std::byte> buffer(step < 1000 ? 100 * step : step);
    std::uint64_t steps = source.skip(skipped);
    while (const std::size_t bytes = source.read(buffer)) {
        if (bytes % step != 0 || find_non_finite(std::span(buffer).first(bytes), array.type.scalar))
            std::abort();
        steps += bytes / step;
    }
    if (steps == 0 || steps != array.dimensions.front().size ||
        (announced != unknown_size && announced != steps))
        std::abort();
}

/// A file in memory that holds `signature` and then `data`.
class InputFile {
public:
    InputFile(std::string_view signature, const std::uint8_t* data, std::size_t size) {
        write_temporary(file_, std::as_bytes(std::span(signature)));
        write_temporary(file_, std::as_bytes(std::span(data, size)));
    }

    std::string path() const { return "/dev/fd/" + std::to_string(file_.get()); }

private:
    const Descriptor file_{memfd_create("input", MFD_CLOEXEC)};
};

/// Reads `signature` and then `data` as a file, after a seek by up to `skipped` steps. The only failure
/// allowed is an `Error`.
inline int feed(std::string_view signature, const std::uint8_t* data, std::size_t size,
                const InputOptions& options = {}, std::uint64_t skipped = 0) {
    const InputFile file(signature, data, size);
    Reporter quiet;
    try {
        drain(*FileEntry(file.path()).open(options, quiet), skipped);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

}  // namespace fftpipe::fuzz
