// Hundreds of programs to compile, in the device's own schedule: engine_tests -ts=exhaustive --no-skip
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <array>
#include <cstdio>
#include <map>

#include "engine/harness.hpp"

namespace fftpipe::test {
namespace {

/// The largest error under each accuracy bound, printed at the end.
class WorstErrors {
public:
    void check(const FftProblem& problem, const Rows& rows, const reference::Sampling& sampling) {
        double error = 0;
        CHECK_NOTHROW_MESSAGE(error = check_accuracy(problem, rows, sampling), name_of(problem, rows));
        fmt::print("{:.2e}  {}\n", error, name_of(problem, rows));
        std::fflush(stdout);
        auto& worst = worst_[reference::accuracy_bound(problem)];
        worst = std::max(worst, {error, name_of(problem, rows)});
    }

    void print() const {
        for (const auto& [bound, worst] : worst_) {
            fmt::print("worst error under the bound {:.0e}: {:.2e}  {}\n", bound, worst.first, worst.second);
        }
    }

private:
    std::map<double, std::pair<double, std::string>> worst_;
};

}  // namespace

TEST_SUITE("exhaustive" * doctest::skip()) {
    // In quarters, so that `--first` and `--last` can share them out between processes.
    TEST_CASE_TEMPLATE("every length in f32, 128 from", First, std::integral_constant<int, 1>,
                       std::integral_constant<int, 129>, std::integral_constant<int, 257>,
                       std::integral_constant<int, 385>) {
        WorstErrors errors;
        for (int length = First::value; length < First::value + 128; ++length) {
            errors.check(fft(length), {.frames = 19}, {.terms = 1 << 22});
        }
        errors.print();
    }

    TEST_CASE_TEMPLATE("20 seeded lengths up to 2^24, of kind", Kind,
                       std::integral_constant<LengthKind, LengthKind::power_of_two>,
                       std::integral_constant<LengthKind, LengthKind::smooth>,
                       std::integral_constant<LengthKind, LengthKind::prime>) {
        constexpr std::array scalars{Scalar::f32, Scalar::f64, Scalar::f16};
        constexpr std::array transforms{fft, rfft, ifft, irfft};
        WorstErrors errors;
        for (unsigned bits = 5; bits <= 24; ++bits) {
            const unsigned turn = bits + static_cast<unsigned>(Kind::value);
            const std::uint64_t length = seeded_length(Kind::value, bits, turn);
            FftProblem problem =
                stored_as(scalars[turn % scalars.size()], transforms[turn % transforms.size()](length));
            problem.norm = Norm::ortho;  // keeps the results within f16's range
            errors.check(problem, {.frames = bits > 20 ? 1U : 3U}, {.terms = 1 << 27, .least_values = 64});
        }
        errors.print();
    }
}

}  // namespace fftpipe::test
