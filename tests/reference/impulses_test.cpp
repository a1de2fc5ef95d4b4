#include "reference/impulses.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "plan/shape.hpp"
#include "problems.hpp"

namespace fftpipe::test {
namespace {

std::vector<FftProblem> long_problems() {
    FftProblem conditioned = rfft(6000);
    conditioned.axes[0].input_size = 5001;
    conditioned.load.remove_mean = true;
    conditioned.load.preemphasis = 0.9;
    conditioned.window.resize(5001);
    std::iota(conditioned.window.begin(), conditioned.window.end(), 1);
    FftProblem shifted = inverse_of(fftn({75, 91}));
    shifted.shift = true;
    shifted.axes[0].length = 60;
    shifted.load.layout = Layout::block;
    FftProblem columns = fftn({4100, 3});
    columns.axes[1].length = 0;
    return {conditioned, shifted, columns, irfft(9000), inverse_of(rfftn({1500, 4}))};
}

TEST_CASE("the sum over a row's impulses is the sum over all of its values") {
    for (const FftProblem& each : long_problems()) {
        const FftProblem problem = stored_as(Scalar::f64, each);
        std::vector<std::byte> sparse(input_bytes(problem, {}));
        reference::fill_with_impulses(problem, sparse);
        std::vector<double> dense = numbers_of<double>(sparse);
        for (double& number : dense) number += 1e-40;
        REQUIRE(reference::loaded_impulses(problem, {sparse, Scalar::f64}));
        REQUIRE(!reference::loaded_impulses(problem, {bytes_of(dense), Scalar::f64}));

        const reference::RowDft by_impulses(problem, {problem, {}, sparse, 0, 0});
        const reference::RowDft by_values(problem, {problem, {}, bytes_of(dense), 0, 0});
        for (const std::uint64_t position : {1, 2, 77, 1500, 2999}) {
            CHECK(std::abs(by_impulses[position] - by_values[position]) <
                  1e-13 * std::abs(by_values[position]));
        }
    }
}

TEST_CASE("impulses of every type have a mean of 0") {
    for (const Scalar scalar : {Scalar::s16, Scalar::f16, Scalar::f32}) {
        FftProblem problem = fft(5000);
        problem.load = {.scalar = scalar, .remove_mean = true};
        std::vector<std::byte> input(input_bytes(problem, {}));
        reference::fill_with_impulses(problem, input);
        const auto impulses = reference::loaded_impulses(problem, {input, scalar});
        CHECK((impulses && impulses->size() == 256));
    }
}

}  // namespace
}  // namespace fftpipe::test
