#include "device/device_cache.hpp"

#include <doctest/doctest.h>

namespace fftpipe::test {
namespace {

struct CachedPlans {
    std::shared_ptr<const Transform> open(const FftProblem& problem) {
        return cache.open("builtin", problem, {}, silent).transform;
    }
    bool keeps(const FftProblem& problem) { return cache.find("builtin", problem, {}).has_value(); }
    static FftProblem of_length(std::uint64_t length) { return {.axes = {{length, length}}}; }

    DeviceCache cache;
    Reporter silent;
};

TEST_CASE_FIXTURE(CachedPlans, "the plans that were used last are kept") {
    const auto first = open(of_length(2));
    for (std::uint64_t length = 3; length < 50; ++length) {
        open(of_length(length));
        CHECK(open(of_length(2)) == first);
    }
    CHECK(keeps(of_length(49)));
    CHECK_FALSE(keeps(of_length(3)));
}

TEST_CASE_FIXTURE(CachedPlans, "a kept plan does not stand in for the device that larger work would get") {
    open(of_length(64));
    CHECK(cache.find("auto", of_length(64), {.frames = 100}));
    CHECK_FALSE(cache.find("auto", of_length(64), {.frames = std::uint64_t{1} << 36}));
    CHECK_FALSE(cache.find("gpu", of_length(64), {}));
}

}  // namespace
}  // namespace fftpipe::test
