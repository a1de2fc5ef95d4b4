#include "engine/harness.hpp"

#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "device/open_device.hpp"
#include "plan/blocks.hpp"
#include "plan/shape.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

std::shared_ptr<Device> wanted_device() {
    const char* wanted = std::getenv("FFTPIPE_DEVICE");
    std::shared_ptr<Device> device = open_device(wanted != nullptr ? wanted : "auto", endless_work);
    fmt::print("device: {} ({})\n", device->info().name, device->info().platform);
    return device;
}

const char* scalar_name(Scalar scalar) {
    return std::array{"s16", "f16", "f32", "f64", "s8", "u8"}[static_cast<std::size_t>(scalar)];
}

bool is_prime_length(std::uint64_t length) {
    for (std::uint64_t divisor = 2; divisor * divisor <= length; ++divisor) {
        if (length % divisor == 0) return false;
    }
    return true;
}

}  // namespace

Device& engine_device() {
    // Never destroyed: some drivers have shut down before static destructors run.
    static auto* const device = new std::shared_ptr(wanted_device());
    return **device;
}

std::string name_of(const FftProblem& problem, const Rows& rows) {
    std::string name = problem.direction == Direction::inverse ? "i" : "";
    name += problem.real_axis ? "rfft" : "fft";
    if (problem.store.cross_spectra) name += " for cross spectra";
    if (problem.filter)
        name = fmt::format("{} filters of {} taps, decimated by {},", problem.filter->count,
                           problem.filter->length(), problem.filter->decimation);
    for (const Axis& axis : problem.axes) name += fmt::format(" [{} to {}]", axis.input_size, axis.length);
    name += fmt::format(", {} to {}, {} frames of {} channels", scalar_name(problem.load.scalar),
                        scalar_name(problem.store.scalar), rows.frames, rows.channels);
    if (problem.schedule)
        name += problem.schedule == Schedule::group ? ", group schedule" : ", serial schedule";
    return name;
}

std::vector<std::byte> execute(const Transform& transform, const Rows& rows,
                               std::span<const std::byte> input) {
    const std::unique_ptr<Slot> slot = engine_device().make_slot();
    std::ranges::copy(input, slot->input(input.size()).begin());
    slot->submit(transform, rows);
    const std::span<const std::byte> output = slot->wait();
    REQUIRE(output.size() == output_bytes(transform.problem(), rows));
    return {output.begin(), output.end()};
}

void in_both_schedules(FftProblem problem, const std::function<void(const FftProblem&)>& test) {
    if (problem.store.scalar == Scalar::f64 && !engine_device().info().limits.f64) {
        CHECK_THROWS(engine_device().prepare(problem));
        return;
    }
    SUBCASE("group") {
        problem.schedule = Schedule::group;
        test(problem);
    }
    SUBCASE("serial") {
        problem.schedule = Schedule::serial;
        test(problem);
    }
}

double check_accuracy(const FftProblem& problem, const Rows& rows, const reference::Sampling& sampling) {
    INFO(name_of(problem, rows));
    const auto transform = engine_device().prepare(problem);
    INFO(describe(transform->plan()));
    const std::vector<std::byte> input = reference::random_input(problem, rows, problem.axes[0].input_size);
    const auto result = reference::compare(problem, rows, input, execute(*transform, rows, input), sampling);
    const auto& worst = result.worst;
    INFO(fmt::format("worst at frame {}, channel {}, position {}: ({}, {}) for ({}, {})", worst.frame,
                     worst.channel, worst.position, worst.found[0], worst.found[1], worst.exact[0],
                     worst.exact[1]));
    CHECK(result.relative_error <= reference::accuracy_bound(problem));
    return result.relative_error;
}

void check_problem(const FftProblem& problem, const Rows& rows) {
    in_both_schedules(problem, [&](const FftProblem& scheduled) { check_accuracy(scheduled, rows); });
}

std::vector<double> tilted_window(std::uint64_t size) {
    std::vector<double> window(size);
    for (std::uint64_t j = 0; j < size; ++j) {
        const double phase = static_cast<double>(j) / static_cast<double>(size);
        window[j] = std::pow(std::sin(std::numbers::pi * phase), 2) * (0.75 + 0.5 * phase);
    }
    return window;
}

std::vector<Band> widening_bands(std::uint32_t count, std::uint32_t bins) {
    const auto edge = [&](std::uint64_t index) { return index * index * bins / ((count + 1) * (count + 1)); };
    std::vector<Band> bands(count);
    for (std::uint32_t band = 0; band < count; ++band) {
        if (band == 1) continue;
        bands[band].first_bin = static_cast<std::uint32_t>(edge(band));
        for (std::uint64_t bin = edge(band); bin < edge(band + 2); ++bin) {
            bands[band].weights.push_back(0.1 +
                                          static_cast<double>(reference::random_bits(band, bin) % 100) / 100);
        }
    }
    return bands;
}

FftProblem stft(std::uint64_t length, Value value) {
    FftProblem problem = rfft(length);
    problem.window = tilted_window(length);
    problem.store.value = value;
    return problem;
}

FftProblem istft(std::uint64_t length, std::uint64_t hop) {
    FftProblem problem = inverse_of(stft(length));
    problem.store.overlap_hop = hop;
    return problem;
}

FftProblem filtering(const FilterShape& shape, const LoadStage& load) {
    std::vector<double> taps(shape.taps * shape.count * (shape.complex ? 2 : 1));
    for (std::size_t i = 0; i < taps.size(); ++i)
        taps[i] = static_cast<double>(reference::random_bits(shape.taps, i) % 2001) / 1000 - 1;
    FftProblem problem{.load = load,
                       .filter = Filter{std::make_shared<const std::vector<double>>(std::move(taps)),
                                        shape.complex, shape.count, shape.decimation}};
    if (load.scalar == Scalar::f64) problem.store.scalar = Scalar::f64;
    if (shape.length == 0) choose_blocks(problem);
    if (shape.length != 0) choose_blocks(problem, shape.length);
    return problem;
}

Rows blocks(const FftProblem& problem, std::uint64_t frames, std::uint32_t channels) {
    const std::uint64_t hop = block_hop(problem);
    return {frames, channels, hop, (frames - 1) * hop + problem.axes.front().input_size + 3};
}

FftProblem cross_spectra(FftProblem frames) {
    frames.store.value = Value::power;
    frames.store.pooling = Pooling::sum;
    frames.store.cross_spectra = true;
    return frames;
}

std::uint64_t seeded_length(LengthKind kind, unsigned bits, std::uint64_t seed) {
    const std::uint64_t limit = std::uint64_t{1} << bits;
    if (kind == LengthKind::power_of_two) return limit;
    if (kind == LengthKind::prime) {
        std::uint64_t length = limit - reference::random_bits(seed, 0) % (limit / 2);
        while (!is_prime_length(length)) --length;
        return length;
    }
    constexpr std::array<std::uint64_t, 8> factors{2, 2, 3, 3, 5, 7, 11, 13};
    std::uint64_t length = 1;
    for (std::uint64_t draw = 0; 2 * length <= limit; ++draw) {
        const std::uint64_t factor = factors[reference::random_bits(seed, draw) % factors.size()];
        if (length * factor <= limit) length *= factor;
    }
    return length;
}

}  // namespace fftpipe::test
