#include "device/choice.hpp"

#include <doctest/doctest.h>

#include "problems.hpp"

namespace fftpipe::test {
namespace {

using Indexes = std::vector<std::size_t>;

const std::vector<DeviceInfo> workstation{
    {0, "Laptop Graphics", "Vendor A", "1", {.f64 = false, .compute_units = 24}},
    {1, "Some CPU", "Portable Computing Language", "1", {.gpu = false, .compute_units = 8}},
    {2, "Big Card 100", "Vendor B", "1", {.compute_units = 132}},
};

Indexes ranked(const std::string& wanted, const Workload& workload) {
    Indexes indexes;
    for (const DeviceInfo& device : rank_devices(workstation, wanted, workload))
        indexes.push_back(device.index);
    return indexes;
}

TEST_CASE("a job goes to a GPU only if it repays the start-up and the transfers") {
    CHECK(ranked("auto", workload_of(fft(1024), {.frames = 100})).front() == 1);
    CHECK(ranked("auto", workload_of(fft(1 << 20), {.frames = 10'000})) == Indexes{2, 0, 1});
    CHECK(ranked("auto", {.flops = 1e12, .bytes = 1e12}).front() == 1);
}

TEST_CASE("a device is named by its kind, its index, or a part of its name or platform") {
    CHECK(ranked("gpu", endless_work) == Indexes{2, 0});
    CHECK(ranked("cpu", endless_work) == Indexes{1});
    CHECK(ranked("0", endless_work) == Indexes{0});
    CHECK(ranked("big card", {}) == Indexes{2});
    CHECK(ranked("portable", endless_work) == Indexes{1});
    CHECK_THROWS_AS(ranked("100", {}), DeviceError);
    CHECK_THROWS_WITH_AS(ranked("toaster", {}), doctest::Contains("toaster"), DeviceError);
}

TEST_CASE("f64 work passes over devices without f64") {
    const Workload work{.flops = 1e15, .needs_f64 = true};
    CHECK(ranked("auto", work) == Indexes{2, 1});
    CHECK_THROWS_WITH_AS(ranked("0", work), doctest::Contains("Laptop Graphics has no f64"), DeviceError);
}

}  // namespace
}  // namespace fftpipe::test
