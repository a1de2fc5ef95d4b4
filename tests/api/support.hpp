#pragma once

#include <cstdlib>

#include "fftpipe/context.hpp"
#include "problems.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {

inline const Context& shared_context() {
    const char* wanted = std::getenv("FFTPIPE_DEVICE");
    static const auto* const context = new Context(wanted != nullptr ? wanted : "auto");
    return *context;
}

inline std::vector<float> noise(std::uint64_t count) {
    return numbers_of<float>(reference::random_input(rfft(count), {}, count));
}

}  // namespace fftpipe::test
