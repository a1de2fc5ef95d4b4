#include <doctest/doctest.h>

#include <map>

#include "device/fake_device.hpp"
#include "device/fallback.hpp"
#include "problems.hpp"

namespace fftpipe::test {
namespace {

constexpr Fault all_faults[] = {Fault::build, Fault::launch, Fault::wrong_numbers, Fault::slightly_wrong,
                                Fault::not_a_number};

struct Notes final : Reporter {
    void note(const std::string& message) override { lines.push_back(message); }
    std::vector<std::string> lines;
};

OpenedDevice first_of(const std::vector<DeviceInfo>& candidates, const std::map<std::string, Fault>& faults,
                      const FftProblem& problem, Reporter& reporter) {
    const auto open = [&](const DeviceInfo& info) {
        if (!faults.contains(info.name)) throw DeviceFailure(info.name + " is busy");
        return std::make_shared<FakeDevice>(info, always(faults.at(info.name)));
    };
    return first_working_device(candidates, open, problem, reporter);
}

TEST_CASE("a new program is checked before it is kept, and a cached one is not run at all") {
    FakeDevice device({}, always(Fault::none));
    const std::unique_ptr<const Transform> transform = device.prepare(fft(64));
    CHECK(device.launches == 1);
    CHECK(device.kept == std::vector{describe(transform->plan())});

    device.is_cached = true;
    device.prepare(fft(64));
    CHECK(device.launches == 1);
}

TEST_CASE("a device that always fails gives an error with its name, and caches nothing") {
    for (const Fault fault : all_faults) {
        FakeDevice device({.name = "Card"}, always(fault));
        CHECK_THROWS_WITH_AS(device.prepare(fft(64)), doctest::Contains("Card "), DeviceFailure);
        CHECK(device.builds == 2);
        CHECK(device.kept.empty());
    }
}

TEST_CASE("a failed schedule gives way to the other, unless it was asked for") {
    for (const Fault fault : all_faults) {
        FakeDevice device({}, [=](const FftGpuPlan& plan) {
            return plan.schedule() == Schedule::group ? fault : Fault::none;
        });
        const std::unique_ptr<const Transform> transform = device.prepare(fft(64));
        CHECK(transform->plan().schedule() == Schedule::serial);
        CHECK(device.kept == std::vector{describe(transform->plan())});

        FftProblem forced = fft(64);
        forced.schedule = Schedule::group;
        CHECK_THROWS_AS(device.prepare(forced), DeviceFailure);
    }
}

TEST_CASE("a plan that went past the stated local memory is made again within it") {
    const DeviceLimits stated{.local_bytes = 4 << 10};
    FakeDevice device({.stated_limits = stated}, [&](const FftGpuPlan& plan) {
        const Tile& tile = plan.launches.front().tile;
        return std::uint64_t{8} * tile.size * tile.per_group > stated.local_bytes ? Fault::build
                                                                                  : Fault::none;
    });
    CHECK(describe(device.prepare(fft(256))->plan()) == describe(plan_fft(fft(256), stated)));
    CHECK(device.builds == 2);
}

TEST_CASE("work-groups that a kernel cannot launch shrink to its limit") {
    FakeDevice device({}, [](const FftGpuPlan& plan) {
        return plan.launches.front().tile.group_size() > 32 ? Fault::launch : Fault::none;
    });
    device.group_limit = 32;
    CHECK(device.prepare(fft(256))->plan().schedule() == Schedule::group);
    CHECK(device.builds == 2);
}

TEST_CASE("a job moves past devices that fail, with a note of one line for each") {
    Notes notes;
    const OpenedDevice opened =
        first_of({{.name = "A"}, {.name = "B"}, {.name = "C"}, {.name = "D"}},
                 {{"B", Fault::build}, {"C", Fault::none}, {"D", Fault::none}}, fft(16), notes);
    CHECK(opened.device->info().name == "C");
    CHECK(opened.transform->problem() == fft(16));
    CHECK(notes.lines ==
          std::vector<std::string>{"A is busy, so using B", "B could not compile, so using C"});
}

TEST_CASE("a problem moves past a device that is too small, but not past its own contradiction") {
    Notes notes;
    const std::vector<DeviceInfo> devices{{.name = "Small", .limits = {.buffer_bytes = 100}},
                                          {.name = "Large"}};
    const std::map<std::string, Fault> sound{{"Small", Fault::none}, {"Large", Fault::none}};
    CHECK(first_of(devices, sound, fft(16), notes).device->info().name == "Large");
    CHECK_THROWS_AS(first_of(devices, sound, fft(0), notes), UsageError);
    CHECK(notes.lines.empty());
}

TEST_CASE("where no device works, the error is that of the first") {
    Notes notes;
    CHECK_THROWS_WITH_AS(
        first_of({{.name = "A"}, {.name = "B"}}, {{"A", Fault::wrong_numbers}}, fft(16), notes),
        doctest::Contains("A gave wrong numbers"), DeviceFailure);
}

}  // namespace
}  // namespace fftpipe::test
