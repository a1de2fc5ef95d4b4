#include "plan/checks.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "plan/blocks.hpp"
#include "plan/factors.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

// Kernels count the tiles of a row, and the powers of its twiddles, in 32 bits.
constexpr double max_row_values = 0x1p31;

void require(bool condition, const char* rule) {
    if (!condition) throw UsageError(rule);
}

std::string in_gigabytes(double bytes) {
    return fmt::format("{:.3g} GB", bytes / 1e9);
}

void require_room(double largest_buffer, double total, const DeviceLimits& limits) {
    const bool buffer_fits = largest_buffer <= static_cast<double>(limits.buffer_bytes);
    if (buffer_fits && total <= static_cast<double>(limits.memory_bytes)) return;
    throw Error(fmt::format(
        "one transform needs {} {}, and the device allows {}; use a shorter length, or frames ({})",
        in_gigabytes(buffer_fits ? total : largest_buffer), buffer_fits ? "of memory" : "in one buffer",
        in_gigabytes(static_cast<double>(buffer_fits ? limits.memory_bytes : limits.buffer_bytes)),
        setting("n")));
}

void check_axes(const FftProblem& problem) {
    const std::vector<Axis>& axes = problem.axes;
    require(std::ranges::any_of(axes, [](Axis axis) { return axis.length != 0; }), "no axis is transformed");
    require(std::ranges::none_of(axes, [](Axis axis) { return axis.input_size == 0; }), "an axis is empty");
    if (!problem.real_axis) return;
    require(*problem.real_axis < axes.size() && axes[*problem.real_axis].length != 0,
            "the real axis is not transformed");
    require(problem.direction == Direction::inverse || !problem.load.complex,
            "a real transform needs real input");
}

void check_stages(const FftProblem& problem) {
    const StoreStage& store = problem.store;
    const bool forward = problem.direction == Direction::forward;
    const bool conditioned = problem.load.remove_mean || problem.load.preemphasis != 0;
    const bool framed = conditioned || !problem.window.empty() || !store.bands.empty() ||
                        store.pooling != Pooling::none || store.overlap_hop != 0;
    const bool level =
        (store.value == Value::magnitude || store.value == Value::power) && (forward || !problem.real_axis);
    const Axis axis = problem.axes.front();
    require(!framed || problem.axes.size() == 1,
            "windows, bands, pooling and overlap-add need a single axis");
    require(forward || !conditioned, "only a forward transform removes a mean or pre-emphasises");
    require(!problem.load.remove_mean || axis.input_size <= axis.length,
            "a row whose mean is removed cannot be cropped");
    require(problem.window.empty() || problem.window.size() == (forward ? axis.input_size : axis.length),
            "the window and the row differ in length");
    require(forward || problem.window.empty() || store.overlap_hop != 0,
            "the window of an inverse needs an overlap-add");
    require(store.overlap_hop == 0 || (!forward && store.value == Value::complex &&
                                       store.pooling == Pooling::none && store.layout == Layout::interleaved),
            "overlap-add needs the plain, interleaved result of an inverse transform");
    require(full_scale(store.scalar) == 1, "the output is f16, f32 or f64");
    require(problem.load.zero >= 0 && problem.load.zero <= 255 && std::fmod(problem.load.zero, 0.5) == 0,
            "the zero of u8 is a whole or a half number from 0 to 255");
    require(problem.load.scalar != Scalar::f64 || store.scalar == Scalar::f64, "f64 input needs f64 output");
    require(level || (store.bands.empty() && !store.logarithm),
            "bands and logarithms need a magnitude or a power");
    require(store.power_offset == 0 || (store.power_offset > 0 && store.value == Value::magnitude),
            "an offset of the power is positive, and for a magnitude");
    require(store.bands.empty() || (forward && (!problem.shift || problem.real_axis)),
            "bands need an unshifted spectrum");
    require(store.pooling == Pooling::none || (!has_complex_output(problem) && store.scalar != Scalar::f16),
            "pooling needs real values in f32 or f64");
    const std::uint64_t bins = problem.real_axis ? axis.length / 2 + 1 : axis.length;
    for (const Band& band : store.bands) {
        require(band.weights.empty() || band.first_bin + band.weights.size() <= bins,
                "a band reaches past the spectrum");
    }
}

void check_filter(const FftProblem& problem, const Filter& filter) {
    FftProblem plain{
        .load = {.scalar = problem.load.scalar, .complex = problem.load.complex, .zero = problem.load.zero},
        .store = {.gain = problem.store.gain, .value = problem.store.value, .scalar = problem.store.scalar},
        .filter = filter};
    require(is_smooth(problem.axes.front().length), "a filter needs a smooth length");
    choose_blocks(plain, problem.axes.front().length);
    require(problem.axes == plain.axes, "the blocks do not suit the filter");
    require(problem.load == plain.load && problem.store == plain.store &&
                problem.direction == Direction::forward && !problem.real_axis && !problem.shift &&
                problem.window.empty(),
            "a filter takes no other steps");
    require(!filters_reals(problem) || problem.store.value == Value::complex,
            "only a complex result has a magnitude, a power or a phase");
}

void check_split(const FftProblem& problem) {
    const std::uint64_t length = problem.axes.front().length;
    const FftProblem plain{.axes = {{length, length}},
                           .load = {.scalar = problem.load.scalar},
                           .store = {.scalar = precision_of(problem)},
                           .schedule = problem.schedule,
                           .split = problem.split};
    require(problem == plain && problem.split != 0 && problem.split < length && length % problem.split == 0 &&
                is_smooth(length),
            "only a plain transform of a smooth length can be split, and only by a factor of it");
}

void check_cross_spectra(const FftProblem& problem) {
    const StoreStage& store = problem.store;
    require(problem.axes.size() == 1 && problem.direction == Direction::forward &&
                store.value == Value::power && store.pooling != Pooling::max && store.bands.empty() &&
                !store.logarithm && store.scalar != Scalar::f16,
            "cross spectra are plain sums of powers along one axis, in f32 or f64");
}

}  // namespace

void check_problem(const FftProblem& problem, const DeviceLimits& limits) {
    check_axes(problem);
    check_stages(problem);
    if (problem.filter) check_filter(problem, *problem.filter);
    if (problem.split != 1) check_split(problem);
    if (problem.store.cross_spectra) check_cross_spectra(problem);
    if (problem.store.scalar == Scalar::f64 && !limits.f64) {
        throw Error("this device has no f64 arithmetic; choose another with " + setting("device") +
                    ", or use " + setting("precision", "f32"));
    }
    // In floating point, since the sizes may overflow an integer.
    double values = 1;
    for (const Axis& axis : problem.axes)
        values *= static_cast<double>(std::max(axis.length, axis.input_size));
    if (values <= max_row_values) return;
    const double bytes =
        values * static_cast<double>(size_of(problem.store.scalar)) * (problem.real_axis ? 1 : 2);
    require_room(bytes, 2 * bytes, limits);
    throw Error(fmt::format("one transform of {:.0f} values is past the limit of 2^31; use frames ({})",
                            values, setting("n")));
}

void check_memory(const FftGpuPlan& plan, const DeviceLimits& limits) {
    const std::uint64_t point_bytes = 2 * size_of(precision_of(plan.problem));
    const std::uint64_t filters = plan.problem.filter ? plan.problem.filter->count : 1;
    std::uint64_t tables = 0;
    for (const Launch& launch : plan.launches) {
        if (static_cast<double>(launch.convolution) > max_row_values) {
            throw Error(fmt::format(
                "a length with a prime factor above 13 is limited to 2^30; use {}, or frames ({})",
                setting("length", "pow2"), setting("n")));
        }
        tables = std::max(tables, (launch.shape.chirp_size + filters * launch.convolution) * point_bytes);
    }
    const auto buffers = {input_bytes(plan.problem, {}), output_bytes(plan.problem, {}),
                          plan.scratch_bytes(0), plan.scratch_bytes(1)};
    double total = static_cast<double>(tables);
    for (const std::uint64_t bytes : buffers) total += static_cast<double>(bytes);
    require_room(static_cast<double>(std::max(std::max(buffers), plan.problem.filter ? tables : 0)), total,
                 limits);
}

}  // namespace fftpipe
