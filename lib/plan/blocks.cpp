#include "plan/blocks.hpp"

#include <bit>
#include <numeric>

#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

const Filter& filter_of(const FftProblem& problem) {
    if (!problem.filter || !problem.filter->taps || problem.filter->count == 0 ||
        problem.filter->length() == 0 || problem.filter->decimation == 0)
        throw UsageError("a filter needs taps, and a decimation of at least 1");
    return *problem.filter;
}

/// The results of one transform that do not wrap around, in whole lines of memory where that costs little.
std::uint64_t valid_results(const Filter& filter, std::uint64_t length) {
    if (length + 1 < filter.length() + filter.decimation)
        throw UsageError("a block is shorter than its filter");
    const std::uint64_t valid = length + 1 - filter.length();
    const std::uint64_t aligned = std::lcm(filter.decimation, 32);
    return valid - valid % (valid >= 16 * aligned ? aligned : filter.decimation);
}

/// The transform for a filter that spoils up to `lost` of its results. The lengths are few, so that most
/// filters share their programs, and those up to 16384 fit a tile of a large GPU too.
std::uint64_t usual_length(std::uint64_t lost) {
    struct Step {
        std::uint64_t most_lost, length;
    };
    for (const Step step : {Step{256, 2048},
                            {1536, 4096},
                            {8192, 16384},
                            {16384, 32768},
                            {49152, 1 << 17},
                            {1 << 18, 1 << 19}}) {
        if (lost <= step.most_lost) return step.length;
    }
    return std::bit_ceil(lost < 1 << 21 ? 3 * lost : 2 * lost);
}

}  // namespace

void choose_blocks(FftProblem& problem) {
    const Filter& filter = filter_of(problem);
    choose_blocks(problem, usual_length(filter.length() + filter.decimation - 2));
}

void choose_blocks(FftProblem& problem, std::uint64_t length) {
    const std::uint64_t valid = valid_results(filter_of(problem), length);
    problem.axes = {{length + (filters_reals(problem) ? valid : 0), length}};
}

std::uint64_t block_hop(const FftProblem& problem) {
    return valid_results(filter_of(problem), problem.axes.front().length) * (filters_reals(problem) ? 2 : 1);
}

}  // namespace fftpipe
