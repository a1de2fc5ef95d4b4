// Turns a problem into one transform an axis, with the load stage on the first and the store stage on the
// last.
#include "plan/plan.hpp"

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "plan/axis.hpp"
#include "plan/blocks.hpp"
#include "plan/cache_hints.hpp"
#include "plan/checks.hpp"
#include "plan/factors.hpp"
#include "plan/pooling.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

std::int64_t signed_size(std::uint64_t size) {
    return static_cast<std::int64_t>(size);
}

/// Shared programs spare a compile, but pad most lengths to a power of two past their double. For a long
/// signal that takes more memory and time than the compile is worth.
bool shares_programs(const FftProblem& problem, const DeviceLimits& limits) {
    if (!problem.one_off || problem.axes.size() != 1 || problem.filter) return false;
    const std::uint64_t length = problem.axes.front().length;
    const std::uint64_t points = problem.real_axis && length % 2 == 0 ? length / 2 : length;
    // The filter and two scratch buffers.
    const std::uint64_t bytes = 3 * std::bit_ceil(2 * points) * 2 * size_of(precision_of(problem));
    return std::has_single_bit(length) || bytes <= (limits.gpu ? limits.memory_bytes / 8 : 512 << 20);
}

class Planner {
public:
    Planner(const FftProblem& problem, const DeviceLimits& limits)
        : problem_(problem),
          target_{limits,
                  problem.schedule.value_or(limits.gpu ? Schedule::group : Schedule::serial),
                  {precision_of(problem)},
                  shares_programs(problem, limits),
                  problem.classic && !problem.filter},
          format_{problem.load.scalar, problem.load.complex,
                  problem.load.complex && problem.load.layout == Layout::block},
          output_{problem.store.scalar, has_complex_output(problem),
                  has_complex_output(problem) && problem.store.layout == Layout::block} {
        for (const Axis& axis : problem.axes) sizes_.push_back(axis.input_size);
    }

    std::vector<Launch> plan() {
        if (problem_.filter) {
            overlap_save(*problem_.filter);
        } else {
            transform_axes();
        }
        if (!target_.limits.gpu && target_.schedule == Schedule::serial)
            std::ranges::for_each(launches_, add_cache_hints);
        if (target_.limits.gpu && target_.schedule == Schedule::group)
            std::ranges::for_each(launches_, add_gpu_cache_hints);
        return std::move(launches_);
    }

private:
    bool forward() const { return problem_.direction == Direction::forward; }

    void overlap_save(const Filter& filter) {
        const bool halves = filters_reals(problem_);
        Operation whole = copy_of(1, problem_.axes.front().length);
        whole.convolution = problem_.axes.front().length;
        whole.scale = problem_.store.gain / full_scale(problem_.load.scalar);
        if (halves) whole.load.form = LoadForm::halves;
        whole.store = {.format = output_,
                       .convolved = true,
                       .value = problem_.store.value,
                       .valid = true,
                       .halves = halves,
                       .decimated = filter.decimation > 1};
        launches_ = plan_axis(whole, target_);
    }

    void transform_axes() {
        const std::vector<std::size_t> axes = axis_order();
        if (format_.block && axes.front() + 1 != sizes_.size()) change_layout({format_.scalar});
        for (const std::size_t axis : axes) transform(axis, axis == axes.back());
        if (launches_.back().kernel == Kernel::synthesis) {
            format_ = launches_.back().store.format = output_;
        } else if (problem_.store.overlap_hop != 0) {
            reduce(Kernel::overlap_add);
        }
        if (launches_.size() == 1 && fuse_pooling(launches_.back(), problem_, target_)) return;
        if (problem_.store.cross_spectra) {
            reduce(Kernel::cross_pool);
        } else if (problem_.store.pooling != Pooling::none) {
            reduce(Kernel::pool);
        }
        if (format_ != output_) change_layout(output_);
    }

    /// A real signal is the first to go in, and the last to come out.
    std::vector<std::size_t> axis_order() const {
        std::vector<std::size_t> axes;
        for (std::size_t axis = 0; axis < sizes_.size(); ++axis) {
            if (problem_.axes[axis].length != 0 && axis != problem_.real_axis) axes.push_back(axis);
        }
        if (problem_.real_axis) axes.insert(forward() ? axes.begin() : axes.end(), *problem_.real_axis);
        return axes;
    }

    std::uint64_t outer_size(std::size_t axis) const {
        return product(std::vector(sizes_.begin(), sizes_.begin() + signed_size(axis)));
    }

    /// An operation that moves rows of `size` values as they are, for others to build on.
    Operation copy_of(std::uint64_t repeat, std::uint64_t size) const {
        const std::int64_t values = signed_size(size);
        return {.load = {format_},
                .store = {format_},
                .shape = {.points = values,
                          .input_size = values,
                          .input_used = values,
                          .output_size = values,
                          .inner = 1},
                .repeat = repeat};
    }

    void change_layout(Format format) {
        // Kernels write only f16 and their own precision.
        if (format.scalar != problem_.store.scalar) format.scalar = target_.work.scalar;
        Launch launch =
            target_.untiled(copy_of(outer_size(sizes_.size() - 1), sizes_.back()), Kernel::pointwise);
        format_ = launch.store.format = format;
        launches_.push_back(launch);
    }

    void transpose(std::uint64_t repeat, std::uint64_t height, std::uint64_t width) {
        Launch launch = target_.untiled(copy_of(repeat, height * width), Kernel::transpose);
        launch.shared = true;
        launch.shape.columns = signed_size(width);
        launches_.push_back(launch);
    }

    void reduce(Kernel kernel) {
        Launch launch = target_.untiled(copy_of(1, sizes_.back()), kernel);
        launch.shared = true;
        launch.shape.hop = signed_size(problem_.store.overlap_hop);
        if (kernel == Kernel::cross_pool) {
            launch.shape.input_size *= 2;
            launch.shape.output_size *= 4;
        }
        if (target_.schedule == Schedule::group && launch.pools()) launch.shape.slice = launch.tile.items;
        format_ = launch.store.format = output_;
        launches_.push_back(launch);
    }

    void transform(std::size_t axis, bool last) {
        const std::uint64_t outer = outer_size(axis);
        const std::uint64_t inner = product(sizes_) / outer / sizes_[axis];
        const bool strided = inner > 1 && axis != problem_.real_axis && is_smooth(problem_.axes[axis].length);
        const bool moved = inner > 1 && !strided;
        if (moved) transpose(outer, sizes_[axis], inner);

        Operation whole = one_axis(axis, strided ? inner : 1);
        whole.repeat = moved ? outer * inner : outer;
        whole.split = problem_.split;
        whole.load.partnered = problem_.store.cross_spectra;
        if (whole.load.partnered) whole.repeat = 2;
        if (last) add_store_stage(whole, axis);
        const std::vector<Launch> launches = plan_axis(whole, target_);
        launches_.insert(launches_.end(), launches.begin(), launches.end());
        format_ = whole.store.format;
        sizes_[axis] = whole.shape.output_size / whole.shape.inner;

        if (moved) transpose(outer, inner, sizes_[axis]);
    }

    Operation one_axis(std::size_t axis, std::uint64_t inner) {
        const std::uint64_t length = problem_.axes[axis].length;
        const std::uint64_t size = sizes_[axis];
        const bool real = axis == problem_.real_axis;
        const std::uint64_t bins = real ? length / 2 + 1 : length;
        // Real input is packed also where all bins are wanted: the other half is the mirror image.
        const bool real_input =
            forward() && !format_.complex && inner == 1 && (real || problem_.store.bands.empty());
        const bool packed = length % 2 == 0 && (forward() ? real_input : real);
        const bool shifted = problem_.shift && !real;

        Operation whole{.load = {format_}, .store = {target_.work}, .bins = bins};
        whole.shape = {.points = signed_size((packed ? length / 2 : length) * inner),
                       .input_size = signed_size(size * inner),
                       .input_used = signed_size(std::min(size, forward() ? length : bins) * inner),
                       .output_size = signed_size((forward() ? bins : length) * inner),
                       .inner = signed_size(inner)};
        if (forward()) {
            whole.load.form = packed ? LoadForm::packed : LoadForm::plain;
            whole.load.remove_mean = problem_.load.remove_mean;
            whole.load.preemphasis = problem_.load.preemphasis != 0;
            // The window also restores the zeros of the padding after the steps before it.
            whole.load.windowed =
                !problem_.window.empty() || whole.load.remove_mean || whole.load.preemphasis;
            whole.store.untangled = packed;
            whole.store.mirrored = packed && !real;
            whole.store.rotated = shifted;
            if (shifted) whole.shape.output_rotation = signed_size(length / 2 * inner);
            if (packed) pending_scale_ /= 2;
        } else {
            whole.load.form = !real ? LoadForm::plain : packed ? LoadForm::tangled : LoadForm::mirrored;
            whole.load.conjugated = whole.store.conjugated = true;
            whole.load.rotated = shifted;
            if (shifted) whole.shape.input_rotation = signed_size(size / 2 * inner);
            whole.store.packed = packed;
            whole.store.format.complex = !real;
        }
        return whole;
    }

    void add_store_stage(Operation& whole, std::size_t axis) const {
        const StoreStage& store = problem_.store;
        whole.scale = pending_scale_ * norm_factor(problem_) * store.gain;
        whole.scale /= full_scale(problem_.load.scalar);
        whole.store.scaled = !whole.load.windowed && whole.scale != 1;
        whole.shape.hop = signed_size(store.overlap_hop);
        if (store.overlap_hop != 0 || store.cross_spectra) return;
        if (whole.store.format.complex) whole.store.value = store.value;
        whole.store.format = output_;
        whole.store.format.block = output_.block && axis + 1 == sizes_.size();
        whole.store.logarithm = store.logarithm.has_value();
        whole.store.bands = !store.bands.empty();
        if (whole.store.bands) whole.shape.output_size = signed_size(store.bands.size());
    }

    const FftProblem& problem_;
    const Target target_;
    Format format_;  // of the data after the launches so far
    const Format output_;
    std::vector<std::uint64_t> sizes_;  // of the same
    double pending_scale_ = 1;
    std::vector<Launch> launches_;
};

}  // namespace

std::uint64_t FftGpuPlan::scratch_bytes(std::size_t buffer) const {
    std::uint64_t bytes = 0;
    for (std::size_t i = buffer; i + 1 < launches.size(); i += 2) {
        const Launch& launch = launches[i];
        bytes = std::max(bytes, launch.repeat * launch.shape.output_size * launch.store.format.bytes());
    }
    return bytes;
}

FftGpuPlan plan_fft(const FftProblem& problem, const DeviceLimits& limits) {
    check_problem(problem, limits);
    FftGpuPlan plan{problem, Planner(problem, limits).plan()};
    check_memory(plan, limits);
    return plan;
}

}  // namespace fftpipe
