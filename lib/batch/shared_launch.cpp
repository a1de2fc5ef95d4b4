#include "batch/shared_launch.hpp"

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "core/array_info.hpp"
#include "plan/shape.hpp"

namespace fftpipe::batch {
namespace {

/// Past this, the frames between two chunks cost more than a launch.
constexpr std::uint64_t most_dropped_frames = 64;

/// With a hop, each channel has a plane of the input to itself. Dense rows are all one plane.
std::uint64_t plane_bytes(const FftProblem& problem, Rows rows, std::uint64_t frames) {
    rows.frames = frames;
    if (rows.hop != 0) rows.channels = 1;
    return input_bytes(problem, rows);
}

}  // namespace

bool can_share_launch(const FftProblem& problem, const Rows& first, const Rows& second) {
    // A launch can mark the padding of one signal of u8.
    return problem.load.scalar != Scalar::u8 && first.channels == second.channels &&
           first.hop == second.hop && first.pool == 1 && second.pool == 1 && problem.store.overlap_hop == 0 &&
           !problem.store.cross_spectra &&
           (first.hop == 0 || problem.axes.front().input_size / first.hop <= most_dropped_frames);
}

std::vector<std::span<const std::byte>> launch_together(Slot& slot, const Transform& transform,
                                                        std::span<const LaunchPart> parts) {
    const FftProblem& problem = transform.problem();
    Rows all = parts.front().rows;
    if (parts.size() == 1) {
        const std::uint64_t bytes = input_bytes(problem, all);
        std::copy_n(parts.front().input, bytes, slot.input(std::bit_ceil(bytes)).data());
        slot.submit(transform, all);
        return {slot.wait().first(output_bytes(problem, all))};
    }
    const std::uint64_t frame_step = plane_bytes(problem, all, 2) - plane_bytes(problem, all, 1);
    std::vector<std::uint64_t> first_frames;
    std::uint64_t next_free = 0;
    for (const LaunchPart& part : parts) {
        first_frames.push_back(next_free);
        all.frames = next_free + part.rows.frames;
        next_free += ceil_div(plane_bytes(problem, all, part.rows.frames), frame_step);
    }

    const std::uint64_t value_bytes = SampleType{problem.load.scalar, problem.load.complex}.bytes();
    const std::uint64_t planes = all.hop == 0 ? 1 : all.channels;
    const std::uint64_t whole_plane = plane_bytes(problem, all, all.frames);
    all.channel_stride = whole_plane / value_bytes;
    // Rounding up spares the slot from growing again and again.
    std::byte* const input = slot.input(std::bit_ceil(planes * whole_plane)).data();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Rows& rows = parts[i].rows;
        for (std::uint64_t plane = 0; plane < planes; ++plane) {
            std::copy_n(parts[i].input + plane * rows.channel_stride * value_bytes,
                        plane_bytes(problem, rows, rows.frames),
                        input + plane * whole_plane + first_frames[i] * frame_step);
        }
    }
    slot.submit(transform, all);
    const std::span<const std::byte> output = slot.wait();

    std::vector<std::span<const std::byte>> results;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        all.frames = first_frames[i];
        results.push_back(output.subspan(output_bytes(problem, all), output_bytes(problem, parts[i].rows)));
    }
    return results;
}

}  // namespace fftpipe::batch
