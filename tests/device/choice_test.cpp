#include "device/choice.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "problems.hpp"

namespace fftpipe::test {
namespace {

using Indexes = std::vector<std::size_t>;

const std::vector<DeviceInfo> workstation{
    {0, "Laptop Graphics", "Vendor A", "1", {.f64 = false, .compute_units = 24}},
    {1, "Some CPU", "Portable Computing Language", "1", {.gpu = false, .compute_units = 64}},
    {2, "Big Card 100", "Vendor B", "1", {.compute_units = 132}},
    {3, "llvmpipe", "rusticl", "1", {.gpu = false, .compute_units = 64}, {}, DeviceInfo::Kind::emulated},
    {4, "builtin", "fftpipe", "1", {.gpu = false, .compute_units = 8}, {}, DeviceInfo::Kind::builtin},
};

Indexes ranked(const std::string& wanted, const Workload& workload) {
    Indexes indexes;
    for (const DeviceInfo& device : rank_devices(workstation, wanted, workload))
        indexes.push_back(device.index);
    return indexes;
}

TEST_CASE("a job goes to a GPU only if it repays the start-up and the transfers") {
    CHECK(ranked("auto", workload_of(fft(1024), {.frames = 100})).front() == 4);
    CHECK(ranked("auto", workload_of(fft(1 << 20), {.frames = 10'000})).front() == 2);
    CHECK(ranked("auto", {.flops = 1e12, .bytes = 1e12}).front() == 4);
}

TEST_CASE("wider vectors keep a larger job on the CPU") {
    DeviceInfo builtin = workstation.back();
    CHECK(needs_drivers(builtin, "auto", {.flops = 1e11}));
    builtin.limits.vector_bytes = 64;
    CHECK(!needs_drivers(builtin, "auto", {.flops = 1e11}));
}

TEST_CASE("a device is named by its kind, its index, or a part of its name or platform") {
    CHECK(ranked("gpu", endless_work) == Indexes{2, 0});
    CHECK(ranked("cpu", endless_work) == Indexes{4, 1});
    CHECK(ranked("0", endless_work) == Indexes{0});
    CHECK(ranked("big card", {}) == Indexes{2});
    CHECK(ranked("portable", endless_work) == Indexes{1});
    CHECK(ranked("vendor", endless_work) == Indexes{2});
    CHECK(ranked("llvm", {}) == Indexes{3});
    CHECK(ranked("builtin", endless_work) == Indexes{4});
    CHECK(ranked("4", endless_work) == Indexes{4});
    CHECK_THROWS_AS(ranked("100", {}), DeviceError);
    CHECK_THROWS_WITH_AS(ranked("toaster", {}), doctest::Contains("toaster"), DeviceError);
}

TEST_CASE("a CPU driver gets only large jobs for which the built-in device has no fast program") {
    CHECK(ranked("cpu", {.flops = 1e8, .builtin_slowdown = 3}) == Indexes{4, 1});
    CHECK(ranked("cpu", {.flops = 1e11, .builtin_slowdown = 3}) == Indexes{1, 4});
}

TEST_CASE("the group schedule goes to a driver's device") {
    CHECK(needs_drivers(workstation.back(), "auto", {.wants_groups = true}));
    CHECK(ranked("cpu", {.wants_groups = true}) == Indexes{1, 4});
}

TEST_CASE("drivers are loaded for a named device, and for jobs that could repay them") {
    const DeviceInfo& builtin = workstation.back();
    for (const char* wanted : {"gpu", "0", "card"}) CHECK(needs_drivers(builtin, wanted, {}));
    CHECK(!needs_drivers(builtin, "builtin", endless_work));
    CHECK(!needs_drivers(builtin, "cpu", endless_work));
    CHECK(needs_drivers(builtin, "auto", endless_work));
    for (const double slowdown : {1, 3}) {
        for (int power = 0; power < 50; ++power) {
            const Workload work{.flops = std::ldexp(1, power), .builtin_slowdown = slowdown};
            const bool loads = needs_drivers(builtin, "auto", work);
            if (work.flops < 1e9) CHECK(!loads);
            CHECK(needs_drivers(builtin, "cpu", work) == (ranked("cpu", work).front() != 4));
        }
    }
}

TEST_CASE("f64 work passes over devices without f64") {
    const Workload work{.flops = 1e15, .needs_f64 = true};
    CHECK(ranked("auto", work) == Indexes{2, 4, 1});
    CHECK_THROWS_WITH_AS(ranked("0", work), doctest::Contains("Laptop Graphics has no f64"), DeviceError);
}

}  // namespace
}  // namespace fftpipe::test
