#include "run/stages.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "commands/spectrogram/clip_finish.hpp"
#include "fftpipe/error.hpp"
#include "run/memory.hpp"
#include "run/range_checks.hpp"

namespace fftpipe::test {
namespace {

using Floats = std::vector<float>;

Floats through(const Stage& stage, const std::vector<Floats>& writes) {
    Floats result;
    const std::unique_ptr<Sink> sink = stage(std::make_unique<MemorySink>(result));
    for (const Floats& values : writes) sink->write(bytes_of(values));
    sink->finish({});
    return result;
}

TEST_CASE("an excerpt crops and transposes each row") {
    const Stage stage = take_excerpt({.shape = {2, 3}, .kept = {2, 2}, .order = {1, 0}}, sizeof(float));
    CHECK(through(stage, {{1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8, 0}}) == Floats{1, 3, 2, 4, 5, 7, 6, 8});
}

TEST_CASE("a signal is cut or padded to its length") {
    CHECK(through(fit_length(sizeof(float), 0, [] { return 3; }), {{1, 2}, {3, 4}, {5}}) == Floats{1, 2, 3});
    CHECK(through(fit_length(sizeof(float), 0, [] { return 4; }), {{1, 2}}) == Floats{1, 2, 0, 0});
}

TEST_CASE("doubtful samples wait for a length that comes at the end") {
    std::uint64_t length = unknown_size;
    const Stage stage = fit_length(sizeof(float), 2, [&] { return std::exchange(length, 4); });
    CHECK(through(stage, {{1, 2, 3}, {4, 5, 6}}) == Floats{1, 2, 3, 4});
}

TEST_CASE("an infinite result is refused") {
    CHECK(through(refuse_overflow(Scalar::f32, "x"), {{3e38F}}) == Floats{3e38F});
    CHECK_THROWS_AS(through(refuse_overflow(Scalar::f32, "x"), {{1}, {INFINITY}}), Error);
}

TEST_CASE("each channel's floor follows its own peak, even a late one") {
    const Stage stage = finish_levels({.top_db = 30}, 2, 2, Scalar::f32);
    CHECK(through(stage, {{-90, -20, -90, -70}, {0, -40, -50, -100}}) ==
          Floats{-30, -20, -80, -70, 0, -30, -50, -80});
}

TEST_CASE("the floor is in decibels whatever the logarithm, and comes before the rescaling") {
    const ValueRecipe nepers{.logarithm = Logarithm{.factor = 1}, .top_db = 10, .offset = 1, .divisor = 0.5};
    const Floats result = through(finish_levels(nepers, 1, 2, Scalar::f32), {{0, -9}});
    CHECK(result[0] == 2);
    CHECK(result[1] == doctest::Approx(2 * (1 - std::log(10))));
}

TEST_CASE("levels too many for memory come back in order") {
    constexpr std::size_t width = 3 << 10;
    const std::vector<Floats> frames(1000, Floats(width, -100));
    std::vector<Floats> writes = frames;
    writes[777][5] = 0;
    Floats expected(frames.size() * width, -80);
    expected[777 * width + 5] = 0;
    CHECK((through(finish_levels({.top_db = 80}, 1, width, Scalar::f32), writes) == expected));
}

}  // namespace
}  // namespace fftpipe::test
