#include "device/known_answer.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "plan/shape.hpp"
#include "reference/check.hpp"
#include "reference/impulses.hpp"

namespace fftpipe {
namespace {

/// Rounding stays far below this many times the promised error, and a wrong kernel far above.
constexpr double tolerated_bounds = 32;

/// One whole work-group of rows and part of another, as far as that stays small.
Rows rows_to_check(const FftGpuPlan& plan) {
    const FftProblem& problem = plan.problem;
    const std::uint64_t frame_bytes = input_bytes(problem, {}) + output_bytes(problem, {.frames = 2});
    const std::uint64_t affordable = std::max<std::uint64_t>((256 << 10) / frame_bytes, 1);
    Rows rows{.frames = std::min<std::uint64_t>(plan.launches.front().tile.per_group + 1, affordable),
              .pool = problem.store.pooling == Pooling::none ? 1U : 2U};
    if (problem.filter || problem.store.cross_spectra) {
        rows.hop = problem.axes.front().input_size;
        rows.partner_offset = rows.frames * rows.hop;
    }
    return rows;
}

/// A problem's own scale can put its results past either end of the output's type.
bool is_beyond_the_type(const reference::Discrepancy& discrepancy, Scalar scalar) {
    if (scalar == Scalar::f64) return false;
    const double largest = scalar == Scalar::f16 ? 65504 : std::numeric_limits<float>::max();
    const double smallest = scalar == Scalar::f16 ? 0x1p-23 : std::numeric_limits<float>::min();
    const double* const exact = discrepancy.worst.exact;
    const double* const found = discrepancy.worst.found;
    return !(std::hypot(exact[0], exact[1]) <= largest) ||
           std::hypot(exact[0] - found[0], exact[1] - found[1]) <= smallest;
}

}  // namespace

void check_known_answer(Device& device, const Transform& transform) {
    const FftProblem& problem = transform.problem();
    const Rows rows = rows_to_check(transform.plan());
    const std::unique_ptr<Slot> slot = device.make_slot();
    const std::span<std::byte> input = slot->input(input_bytes(problem, rows));
    const bool sparse = reference::suits_impulses(problem);
    if (sparse) {
        reference::fill_with_impulses(problem, input);
    } else {
        std::ranges::copy(reference::random_input(problem, rows, 0), input.begin());
    }
    slot->submit(transform, rows);

    // A band costs as much as all of its bins.
    const bool cheap_values = sparse && problem.store.bands.empty();
    const reference::Discrepancy discrepancy = reference::compare(
        problem, rows, input, slot->wait(), {.terms = 1 << 21, .least_values = cheap_values ? 256U : 12U});
    const double bound = reference::accuracy_bound(problem);
    if (discrepancy.relative_error > tolerated_bounds * bound &&
        !is_beyond_the_type(discrepancy, problem.store.scalar)) {
        throw DeviceFailure(fmt::format("{} gave wrong numbers for a known input (an error of {:.1e})",
                                        device.info().name, discrepancy.relative_error));
    }
}

}  // namespace fftpipe
