#include <doctest/doctest.h>

#include "core/array_info.hpp"
#include "core/setting.hpp"

namespace fftpipe::test {
namespace {

using Positions = std::vector<double>;

TEST_CASE("bins lie at NumPy's frequencies, around the centre frequency") {
    ArrayInfo array{.rate = 10, .centre_frequency = 100};
    CHECK(array.positions(Dimension::bins(5, false, false)) == Positions{100, 102, 104, 96, 98});
    CHECK(array.positions(Dimension::bins(4, false, true)) == Positions{95, 97.5, 100, 102.5});
    CHECK(array.unit_of(Dimension::bins(4, true, false)) == Unit::hertz);
    CHECK(!array.rate_along(Dimension::bins(4, true, false)));
    array.rate.reset();
    CHECK(array.positions(Dimension::bins(4, true, true)) == Positions{0, 0.25, 0.5});
    CHECK(array.unit_of(Dimension::bins(4, true, false)) == Unit::cycles_per_sample);
}

TEST_CASE("frames lie a hop apart, and have no rate where that is not known") {
    const ArrayInfo array{.rate = 8};
    Dimension frames = Dimension::frames({.length = 4, .hop = 2}, 8);
    CHECK(array.positions(frames) == Positions{0, 0.25, 0.5});
    CHECK(array.rate_along(frames) == 4);
    frames.grid.step = 0;
    CHECK(!array.rate_along(frames));
}

TEST_CASE("cepstral coefficients are counted, whatever the rate") {
    CHECK(ArrayInfo{.rate = 8}.positions({Role::band, 3}) == Positions{0, 1, 2});
}

TEST_CASE("a message spells its own settings, and leaves users' text alone") {
    spell_settings_with([](std::string_view name) { return fmt::format("/{}", name); });
    CHECK(message("{}: give `rate` HZ", "`a`{}.wav") == "`a`{}.wav: give /rate HZ");
}

}  // namespace
}  // namespace fftpipe::test
