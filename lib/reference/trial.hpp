// One timed and checked run on seeded noise, the same for fftpipe and for the libraries it is compared with.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reference/check.hpp"

namespace fftpipe::reference {

class Trial {
public:
    /// A `paced` trial can share the machine with others that a driver lets run one at a time.
    Trial(const FftProblem& problem, const Rows& rows, bool paced);

    std::span<const std::byte> input() const { return input_; }
    std::span<std::byte> output() { return output_; }

    /// Returns what `measure` does. If paced, it prints "ready" before and "timed" after, and each time waits
    /// for a line on standard input.
    template <typename Measure>
    auto in_turn(Measure measure) const {
        pause("ready");
        const auto result = measure();
        pause("timed");
        return result;
    }

    double relative_error() const;

private:
    void pause(const char* state) const;

    const FftProblem& problem_;
    Rows rows_;
    bool paced_;
    std::vector<std::byte> input_;
    std::vector<std::byte> output_;
};

}  // namespace fftpipe::reference
