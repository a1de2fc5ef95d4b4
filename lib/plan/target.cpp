#include "plan/target.hpp"

#include <algorithm>

namespace fftpipe {

std::optional<Tile> Target::tile(TileRequest request) const {
    request.real_bytes = size_of(work.scalar);
    return schedule == Schedule::group ? group_tile(request, limits) : serial_tile(request, limits);
}

Launch Target::untiled(Launch steps, Kernel kernel) const {
    const bool group = schedule == Schedule::group;
    steps.kernel = kernel;
    steps.shared = one_off;
    steps.tile = {.lanes = group ? 1 : native_lanes(size_of(work.scalar), limits),
                  .items = group ? std::min(256U, limits.group_size) : 1};
    steps.shape.slice = group ? 1024 : 8192;
    return steps;
}

void Target::read_plain(Launch& launch, std::uint64_t size) const {
    launch.load = {work};
    launch.shape.input_size = launch.shape.input_used = static_cast<std::int64_t>(size);
    launch.shape.input_rotation = 0;
}

void Target::write_plain(Launch& launch, std::uint64_t size) const {
    launch.store = {work};
    launch.shape.output_size = static_cast<std::int64_t>(size);
    launch.shape.output_rotation = 0;
}

}  // namespace fftpipe
