#include "signal/views.hpp"

#include <doctest/doctest.h>

#include "fftpipe/error.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("an array's other axes are its channels, and their count never wraps around") {
    SourceInfo input{.array = {.dimensions = {{Role::other, 65535}, {Role::other, 65536}, {Role::other, 8}},
                               .numpy_order = {0, 1, 2}}};
    CHECK(Channels(input, {2}).count() == 65535U * 65536U);
    input.array.dimensions.front().size = 65536;
    CHECK_THROWS_AS(Channels(input, {2}), Error);
}

}  // namespace
}  // namespace fftpipe::test
