// The built-in device's own parts. The engine's suite also runs on it, at each instruction set.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "device/builtin/builtin.hpp"
#include "device/builtin/compile/usual_problems.hpp"
#include "device/builtin/instruction_sets.hpp"
#include "plan/blocks.hpp"
#include "problems.hpp"
#include "reference/check.hpp"
#include "reference/impulses.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

template <typename Test>
void at_each_instruction_set(Test test) {
    for (const InstructionSet& set : instruction_sets) {
        if (!set.available()) continue;
        const std::string name(set.name);
        CAPTURE(name);
        setenv("FFTPIPE_SIMD", name.c_str(), 1);
        const DeviceInfo info = builtin_device_info();
        REQUIRE(info.driver == name);
        test(*open_builtin_device(info), set);
    }
    unsetenv("FFTPIPE_SIMD");
}

std::vector<std::byte> run_on(Device& device, const FftProblem& problem, const Rows& rows,
                              std::span<const std::byte> input) {
    const auto transform = device.prepare(problem);
    const auto slot = device.make_slot();
    std::ranges::copy(input, slot->input(input.size()).begin());
    slot->submit(*transform, rows);
    const std::span<const std::byte> output = slot->wait();
    return {output.begin(), output.end()};
}

bool is_specialised(const FftGpuPlan& plan) {
    return std::ranges::none_of(plan.launches, &Launch::general);
}

/// With a seeded window, bands and taps of its own, which the build has not seen.
FftProblem varied(FftProblem problem, std::uint64_t seed) {
    auto next = [seed, index = std::uint64_t{0}](std::uint64_t below) mutable {
        return reference::random_bits(seed, index++) % below;
    };
    for (double& weight : problem.window) weight = 0.5 + static_cast<double>(next(100)) / 200;
    if (problem.filter) {
        std::vector<double> taps(problem.filter->length() - next(100));
        for (double& tap : taps) tap = static_cast<double>(next(201)) - 100;
        problem.filter->taps = std::make_shared<const std::vector<double>>(std::move(taps));
        choose_blocks(problem);
    }
    if (!problem.store.bands.empty()) problem.store.bands.resize(1 + next(150));
    for (Band& band : problem.store.bands) {
        band.weights.assign(1 + next(20), 0.25);
        band.first_bin = next(problem.axes[0].length / 2 - band.weights.size());
    }
    return problem;
}

}  // namespace

TEST_CASE("the usual problems have specialised programs, which meet the accuracy bounds") {
    at_each_instruction_set([](Device& device, const InstructionSet& set) {
        std::uint64_t seed = 0;
        for (const FftProblem& usual : usual_problems()) {
            const FftProblem problem = varied(usual, ++seed);
            const FftGpuPlan plan = device.plan(problem);
            INFO(describe(plan));
            CHECK(is_specialised(plan) == !set.only_general);
            CHECK((builtin_slowdown(problem) == 1) == !set.only_general);
            const bool very_long = problem.axes[0].length > 1 << 20;
            Rows rows{.frames = problem.filter || very_long ? 1U : 11U, .channels = 2, .pool = 4};
            if (problem.filter || problem.store.cross_spectra) {
                rows.hop = rows.partner_offset = problem.axes[0].input_size;
                rows.channel_stride = rows.partner_stride = 77;
            }
            std::vector<std::byte> input = reference::random_input(problem, rows, seed);
            // Of noise only a few bins could be checked, and bin 0, which gathers the mean's rounding, would
            // outweigh them.
            if (very_long) reference::fill_with_impulses(problem, input);
            const auto result = reference::compare(problem, rows, input, run_on(device, problem, rows, input),
                                                   {.terms = 1 << 20, .seed = seed});
            CHECK(result.relative_error <= reference::accuracy_bound(problem));
        }
    });
}

TEST_CASE("every seeded problem has programs") {
    at_each_instruction_set([](Device& device, const InstructionSet&) {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            const auto draw = [&](std::uint64_t index, std::uint64_t below) {
                return reference::random_bits(seed, index) % below;
            };
            const std::uint64_t length = 1 + draw(0, std::uint64_t{4} << draw(1, 15));
            FftProblem problem = draw(2, 3) == 0 ? rfftn({1 + draw(3, 40), length}) : fft(length);
            problem = stored_as(draw(4, 2) == 0 ? Scalar::f32 : Scalar::f64, problem);
            problem.one_off = draw(5, 2) == 0;
            problem.schedule = draw(6, 2) == 0 ? Schedule::group : Schedule::serial;
            CAPTURE(seed);
            CHECK(device.prepare(problem)->plan().schedule() == Schedule::serial);
        }
    });
}

TEST_CASE("every f16 is read exactly, and written to the nearest with ties to even") {
    std::vector<std::uint16_t> halves(1 << 16);
    for (std::size_t bits = 0; bits < halves.size(); ++bits) halves[bits] = bits;
    const reference::Numbers exact{bytes_of(halves), Scalar::f16};
    // Just below, at and just above the middle between each finite f16 and the next, with either sign.
    std::vector<float> between{HUGE_VALF, 1e30F};
    std::vector<std::uint16_t> rounded{0x7c00, 0x7c00};
    for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
        const auto middle = static_cast<float>((exact[bits] + std::min(exact[bits + 1], 65536.0)) / 2);
        for (const int sign : {0, 0x8000}) {
            for (const float x : {std::nextafter(middle, 0.0F), middle, std::nextafter(middle, HUGE_VALF)}) {
                between.push_back(sign == 0 ? x : -x);
                rounded.push_back(sign + bits + (x == middle ? bits % 2 : x > middle));
            }
        }
    }
    at_each_instruction_set([&](Device& device, const InstructionSet&) {
        FftProblem copy = fft(1);
        copy.load.scalar = Scalar::f16;
        const auto read =
            numbers_of<float>(run_on(device, copy, {.frames = halves.size() / 2}, bytes_of(halves)));
        CHECK(std::ranges::all_of(halves, [&](std::uint16_t bits) {
            return std::isnan(exact[bits]) ? std::isnan(read[bits]) : read[bits] == exact[bits];
        }));
        std::swap(copy.load.scalar, copy.store.scalar);
        CHECK(numbers_of<std::uint16_t>(
                  run_on(device, copy, {.frames = between.size() / 2}, bytes_of(between))) == rounded);
        const std::vector<float> not_numbers{NAN, -NAN};
        const std::vector<std::byte> written = run_on(device, copy, {}, bytes_of(not_numbers));
        CHECK(std::isnan(reference::Numbers{written, Scalar::f16}[0]));
        CHECK(std::isnan(reference::Numbers{written, Scalar::f16}[1]));
    });
}

TEST_CASE("phases are right all around the circle, and a NaN has none") {
    std::vector<double> parts{0, 0, -0.0, -0.0, -1, -0.0, 0, 2, 0, -2, 3, 3, 1e-30, 1e30};
    for (int step = -2000; step < 2000; ++step)
        parts.insert(parts.end(), {std::cos(step / 600.0), std::sin(step / 600.0)});
    parts.insert(parts.end(), {NAN, 1, 1, NAN, 0, NAN, NAN, 0});
    const std::vector<float> singles(parts.begin(), parts.end());
    at_each_instruction_set([&](Device& device, const InstructionSet&) {
        for (const Scalar scalar : {Scalar::f32, Scalar::f64}) {
            FftProblem problem = stored_as(scalar, fft(1));
            problem.store.value = Value::phase;
            const reference::Numbers input{scalar == Scalar::f32 ? bytes_of(singles) : bytes_of(parts),
                                           scalar};
            const std::vector<std::byte> output =
                run_on(device, problem, {.frames = parts.size() / 2}, input.bytes);
            std::size_t wrong = 0;
            for (std::size_t i = 0; i < parts.size() / 2; ++i) {
                const double exact = std::atan2(input[2 * i + 1] + 0, input[2 * i] + 0);
                const double found = reference::Numbers{output, scalar}[i];
                const double allowed = (scalar == Scalar::f32 ? 3e-7 : 6e-16) * std::abs(exact);
                wrong += std::isnan(exact) ? !std::isnan(found) : !(std::abs(found - exact) <= allowed);
            }
            CHECK(wrong == 0);
        }
    });
}

TEST_CASE("an unknown instruction set is refused, with the known ones") {
    setenv("FFTPIPE_SIMD", "mmx", 1);
    CHECK_THROWS_WITH_AS(builtin_device_info(), doctest::Contains(instruction_sets[0].name.data()),
                         UsageError);
    unsetenv("FFTPIPE_SIMD");
}

}  // namespace fftpipe::test
