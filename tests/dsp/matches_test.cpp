#include "dsp/matches.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace fftpipe::test {
namespace {

TEST_CASE(
    "the best peaks are found among many, at their places between samples, however the scores are cut") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        std::mt19937_64 random(seed);
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(random);
        };
        // From nearly a sinc function to a hill, each with a weaker echo that is too near to count.
        const double width = between(1.3, 12);
        std::vector<std::complex<float>> scores(40000);
        std::vector<Match> planted;
        for (int place = 200; place < 39600; place += 400) {
            const Match peak{place + between(0, 100), between(0.1, 0.95) * (random() % 2 == 0 ? 1 : -1)};
            planted.push_back({peak.lag - 1000, peak.score});
            for (int i = place - 100; i < place + 300; ++i) {
                const auto hill = [&](double top) { return std::exp(-std::pow((i - top) / width, 2) / 2); };
                scores[i] =
                    static_cast<float>(peak.score.real() * (hill(peak.lag) + 0.7 * hill(peak.lag + 90)));
            }
        }
        std::ranges::sort(planted, std::greater(), [](const Match& each) { return std::abs(each.score); });

        MatchFinder finder({.count = 1 + seed, .distance = 150, .first_lag = -1000, .most_lag = 1e9});
        for (std::span rest(scores); !rest.empty();) {
            const std::size_t piece = std::min<std::size_t>(rest.size(), random() % 200);
            finder.add(rest.first(piece));
            rest = rest.subspan(piece);
        }
        const std::vector<Match> found = finder.finish();
        REQUIRE(found.size() == 1 + seed);
        for (std::size_t i = 0; i < found.size(); ++i) {
            CHECK(std::abs(found[i].lag - planted[i].lag) < 0.005);
            CHECK(std::abs(found[i].score - planted[i].score) < 1e-3);
        }
    }
}

TEST_CASE("a peak may be the first or the last score, and zeros have none") {
    MatchFinder finder({.count = 5, .distance = 2, .most_lag = 9});
    finder.add(std::vector<std::complex<float>>{1, 0, 0, 0, 0, 0, 0, 0, 0, -1});
    const std::vector<Match> found = finder.finish();
    REQUIRE(found.size() == 2);
    CHECK(std::abs(found[0].lag - found[1].lag) == doctest::Approx(9).epsilon(0.01));
}

}  // namespace
}  // namespace fftpipe::test
