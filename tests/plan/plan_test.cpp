#include "plan/plan.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "plan/blocks.hpp"
#include "plan/dispatch.hpp"
#include "plan/factors.hpp"
#include "plan/program_text.hpp"
#include "problems.hpp"

namespace fftpipe::test {
namespace {

constexpr std::uint64_t gigabyte = std::uint64_t{1} << 30;
const DeviceLimits small_gpu{.local_bytes = 16 << 10};
const DeviceLimits large_gpu{.group_size = 1024,
                             .local_bytes = 220 << 10,
                             .buffer_bytes = 20 * gigabyte,
                             .memory_bytes = 80 * gigabyte};
const DeviceLimits cpu{.gpu = false, .local_bytes = 512 << 10, .cache_bytes = 32 << 20};

std::vector<Kernel> kernels_of(const FftProblem& problem, const DeviceLimits& limits) {
    std::vector<Kernel> kernels;
    for (const Launch& launch : plan_fft(problem, limits).launches) kernels.push_back(launch.kernel);
    return kernels;
}

std::vector<std::uint32_t> tiles_of(const FftProblem& problem, const DeviceLimits& limits) {
    std::vector<std::uint32_t> sizes;
    for (const Launch& launch : plan_fft(problem, limits).launches) sizes.push_back(launch.tile.size);
    return sizes;
}

void check_fits(const Tile& tile, const DeviceLimits& limits, std::uint64_t point_bytes) {
    CHECK(tile.group_size() <= limits.group_size);
    if (tile.size == 0) return;
    CHECK(product(tile.radices) * tile.lane_radix == tile.size);
    const std::uint64_t points =
        !tile.serial ? tile.stride * tile.per_group : tile.size / tile.lane_radix * tile.lanes;
    CHECK(points >= tile.size);
    CHECK(points * point_bytes <= limits.local_bytes);
}

}  // namespace

TEST_CASE("seeded lengths get plans that obey the device, and whose launches hand over whole rows") {
    std::mt19937_64 random(7);
    for (int trial = 0; trial < 300; ++trial) {
        const std::uint64_t length = 1 + random() % (std::uint64_t{2} << random() % 22);
        const Scalar scalar = random() % 3 == 0 ? Scalar::f64 : Scalar::f32;
        FftProblem problem = stored_as(scalar, random() % 2 == 0 ? fft(length) : rfft(length));
        if (random() % 2 == 0) problem = inverse_of(problem);
        problem.one_off = random() % 4 == 0;
        CAPTURE(length);
        for (const DeviceLimits& limits : {small_gpu, large_gpu, cpu}) {
            const std::vector<Launch> launches = plan_fft(problem, limits).launches;
            for (std::size_t i = 0; i < launches.size(); ++i) {
                check_fits(launches[i].tile, limits, 2 * size_of(scalar));
                if (i == 0) continue;
                CHECK(launches[i].repeat * launches[i].shape.input_size ==
                      launches[i - 1].repeat * launches[i - 1].shape.output_size);
                CHECK(launches[i].load.format == launches[i - 1].store.format);
            }
        }
    }
}

TEST_CASE("a smooth length up to 4096 is one launch") {
    for (const std::uint64_t length : {1, 2, 13, 400, 1001, 2197, 4095, 4096}) {
        CHECK(kernels_of(fft(length), cpu).size() == 1);
        CHECK(kernels_of(fft(length), large_gpu) == std::vector{Kernel::rows});
    }
}

TEST_CASE("a CPU gives short rows a lane each") {
    CHECK(kernels_of(fft(8), cpu) == std::vector{Kernel::stacked});
    CHECK(kernels_of(rfft(400), cpu) == std::vector{Kernel::stacked});
    CHECK(kernels_of(fft(1024), cpu) == std::vector{Kernel::rows});
}

TEST_CASE("a large GPU takes seeded smooth lengths up to 22000 in one tile") {
    std::mt19937_64 random(13);
    for (int trial = 0; trial < 20; ++trial) {
        std::uint64_t length = 8000 + random() % 14000;
        while (!is_smooth(length)) --length;
        CAPTURE(length);
        CHECK(kernels_of(fft(length), large_gpu) == std::vector{Kernel::rows});
    }
}

TEST_CASE("a GPU has butterflies for primes up to 31") {
    CHECK(tiles_of(fft(1023), large_gpu) == std::vector<std::uint32_t>{1023});
    CHECK(tiles_of(fft(1023), cpu) == std::vector<std::uint32_t>{2048});
}

TEST_CASE("a real signal of odd length needs a convolution of only 1.5 times that") {
    CHECK(tiles_of(rfft(1361), cpu) == std::vector<std::uint32_t>{2048});
    CHECK(kernels_of(rfft(13757), large_gpu) == std::vector{Kernel::rows});
}

TEST_CASE("the classic plan is a tile of 1024, radix-4 passes and a trailing radix 2") {
    FftProblem problem = fft(1 << 15);
    problem.classic = true;
    CHECK(tiles_of(problem, large_gpu) == std::vector<std::uint32_t>{1024, 4, 4, 2});
    CHECK(tiles_of(problem, cpu) == std::vector<std::uint32_t>{1024, 4, 4, 2});
    CHECK(to_json(plan_fft(problem, cpu)).find(R"({"kind":"outer","radix":2)") != std::string::npos);
}

TEST_CASE("the default plan takes as few passes as local memory allows") {
    CHECK(tiles_of(fft(1 << 20), large_gpu) == std::vector<std::uint32_t>{1024, 1024});
    CHECK(tiles_of(fft(1 << 20), small_gpu).size() == 3);
    CHECK(kernels_of(fft(32768), large_gpu) == std::vector{Kernel::folded});
    CHECK(kernels_of(rfft(1 << 20), large_gpu) == std::vector{Kernel::columns, Kernel::columns});
}

TEST_CASE("the first outer radix takes the factors of 2") {
    CHECK(tiles_of(fft(44100), large_gpu).front() % 4 == 0);
}

TEST_CASE("Bluestein's convolution is one launch where it fits, and 65537 fits 2^17") {
    CHECK(tiles_of(fft(1009), large_gpu) == std::vector<std::uint32_t>{2048});
    const FftGpuPlan plan = plan_fft(fft(65537), large_gpu);
    CHECK(plan.launches.size() == 3);
    CHECK(plan.launches.front().convolution == 1 << 17);
}

TEST_CASE("a filter is one launch where its block fits a tile, and else is split into rows that do") {
    const auto filtering = [](std::uint64_t taps) {
        FftProblem problem{.load = {.complex = false},
                           .filter = Filter{std::make_shared<const std::vector<double>>(taps)}};
        choose_blocks(problem);
        return problem;
    };
    CHECK(tiles_of(filtering(8193), large_gpu) == std::vector<std::uint32_t>{16384});
    CHECK(tiles_of(filtering(96000), large_gpu) == std::vector<std::uint32_t>{128, 4096, 128});
    CHECK(tiles_of(filtering(96000), cpu) == std::vector<std::uint32_t>{32, 16384, 32});
    CHECK(kernels_of(filtering(9000), small_gpu) ==
          std::vector{Kernel::columns, Kernel::rows, Kernel::columns});

    const FftProblem one = filtering(300);
    const FftProblem other = filtering(1000);
    CHECK(block_hop(one) != block_hop(other));
    CHECK(program_source(plan_fft(one, cpu).launches[0], one) ==
          program_source(plan_fft(other, cpu).launches[0], other));
}

TEST_CASE("blocks are whole multiples of the decimation, and about half or more of each is kept") {
    std::mt19937_64 random(3);
    for (int trial = 0; trial < 100; ++trial) {
        const std::uint64_t taps = 1 + random() % (std::uint64_t{2} << random() % 19);
        const std::uint64_t decimation = random() % 2 == 0 ? 1 : 1 + random() % 3000;
        FftProblem problem{
            .filter = Filter{std::make_shared<const std::vector<double>>(taps), false, 1, decimation}};
        choose_blocks(problem);
        INFO(taps, " taps, decimated by ", decimation);
        CHECK(block_hop(problem) % decimation == 0);
        CHECK(block_hop(problem) + taps - 1 <= problem.axes[0].input_size);
        CHECK(block_hop(problem) >= problem.axes[0].length * 15 / 32);
    }
}

TEST_CASE("a filter refuses steps that it would ignore, and blocks that do not suit it") {
    FftProblem problem{.load = {.complex = false},
                       .filter = Filter{std::make_shared<const std::vector<double>>(100)}};
    CHECK_THROWS_AS(choose_blocks(problem, 64), UsageError);
    choose_blocks(problem);
    const auto refused_after = [&](auto change) {
        FftProblem changed = problem;
        change(changed);
        CHECK_THROWS_AS(plan_fft(changed, cpu), UsageError);
    };
    refused_after([](FftProblem& it) { it.load.complex = true; });
    refused_after([](FftProblem& it) { it.load.preemphasis = 0.5; });
    refused_after([](FftProblem& it) { it.store.value = Value::magnitude; });
    refused_after([](FftProblem& it) { it.filter = Filter{}; });
}

TEST_CASE("a CPU pools powers as it transforms, and a GPU sums cross spectra so") {
    FftProblem problem = rfft(4096);
    problem.store = {.value = Value::power, .pooling = Pooling::sum};
    CHECK(kernels_of(problem, cpu) == std::vector{Kernel::rows});
    problem.store.cross_spectra = true;
    CHECK(kernels_of(problem, large_gpu) == std::vector{Kernel::cross_rows});
    CHECK(kernels_of(problem, small_gpu).back() == Kernel::cross_pool);
}

TEST_CASE("whole signals of any length share a few programs") {
    std::mt19937_64 random(11);
    std::set<std::string> programs;
    for (int trial = 0; trial < 200; ++trial) {
        FftProblem problem = rfft(2 * (500 + random() % 500000));
        problem.one_off = true;
        for (const Launch& launch : plan_fft(problem, cpu).launches)
            programs.insert(program_source(launch, problem));
    }
    CHECK(programs.size() <= 8);
}

TEST_CASE("a program depends on neither the bands nor their number") {
    FftProblem problem = rfft(400);
    problem.store.value = Value::power;
    for (const DeviceLimits& limits : {large_gpu, cpu}) {
        std::set<std::string> programs;
        for (const std::uint32_t count : {1, 80, 128}) {
            problem.store.bands.assign(count, {count, {0.5, 1}});
            programs.insert(program_source(plan_fft(problem, limits).launches.front(), problem));
        }
        CHECK(programs.size() == 1);
    }
}

TEST_CASE("an overlap-add is fused where the hop allows") {
    FftProblem problem = irfft(2048);
    problem.store.overlap_hop = 512;
    CHECK(kernels_of(problem, cpu) == std::vector{Kernel::synthesis});
    problem.store.overlap_hop = 441;
    CHECK(kernels_of(problem, cpu) == std::vector{Kernel::rows, Kernel::overlap_add});
    CHECK(kernels_of(problem, large_gpu) == std::vector{Kernel::synthesis});
}

TEST_CASE("the frames that a pooled transform takes at once are whole pools") {
    FftProblem problem = rfft(4096);
    problem.store.value = Value::magnitude;
    problem.store.pooling = Pooling::max;
    const std::uint64_t frames = frames_at_once(plan_fft(problem, cpu), {.frames = 100000, .pool = 48}, cpu);
    CHECK(frames % 48 == 0);
    CHECK(frames < 100000);
}

TEST_CASE("what does not fit is refused with both sizes") {
    CHECK_THROWS_WITH_AS(plan_fft(fft(1 << 28), cpu),
                         doctest::Contains("needs 2.15 GB in one buffer, and the device allows 1.07 GB"),
                         Error);
    CHECK_THROWS_AS(plan_fft(fft(std::uint64_t{1} << 62), large_gpu), Error);
    CHECK(plan_fft(fft(1 << 30), large_gpu).launches.size() == 3);
    CHECK_THROWS_WITH_AS(plan_fft(stored_as(Scalar::f64, fft(8)), {.f64 = false}), doctest::Contains("f64"),
                         Error);
}

TEST_CASE("a problem that contradicts itself is refused") {
    FftProblem problem = rfft(64);
    SUBCASE("complex input to a real transform") {
        problem.load.complex = true;
    }
    SUBCASE("a window of another length") {
        problem.window.assign(63, 1);
    }
    SUBCASE("the mean of a cropped row") {
        problem.axes[0].input_size = 65;
        problem.load.remove_mean = true;
    }
    SUBCASE("a band past the spectrum") {
        problem.store.value = Value::power;
        problem.store.bands = {{32, {1, 1}}};
    }
    SUBCASE("the logarithm of a complex number") {
        problem.store.logarithm = Logarithm{};
    }
    CHECK_THROWS_AS(plan_fft(problem, cpu), UsageError);
}

TEST_CASE("a long whole signal gets a plan for its own length, where that saves much memory") {
    const auto plan_of = [](std::uint64_t length, bool gpu) {
        const FftProblem problem{
            .axes = {{length, length}}, .real_axis = 0, .load = {.complex = false}, .one_off = true};
        return plan_fft(problem, {.gpu = gpu, .buffer_bytes = 20ULL << 30, .memory_bytes = 80ULL << 30});
    };
    CHECK(plan_of(2646000, false).launches.front().shared);
    CHECK(plan_of(26460000, true).launches.front().shared);
    CHECK(plan_of(26460000, false).scratch_bytes(0) == 4 * 26460000);
    CHECK(plan_of(26460001, false).scratch_bytes(0) < 13 * 26460001);
}

}  // namespace fftpipe::test
