#include "plan/target.hpp"

#include <algorithm>

namespace fftpipe {

std::optional<Tile> Target::tile(TileRequest request) const {
    request.real_bytes = size_of(work.scalar);
    return schedule == Schedule::group ? group_tile(request, limits) : serial_tile(request, limits);
}

Launch Target::untiled(const Operation& operation, Kernel kernel) const {
    const Tile serial{.serial = true, .lanes = native_lanes(size_of(work.scalar), limits)};
    Launch launch{operation, kernel,
                  schedule == Schedule::serial ? serial : Tile{.items = std::min(256U, limits.group_size)}};
    if (kernel == Kernel::bands && launch.tile.items >= long_band_shares)
        launch.tile.band_shares = long_band_shares;
    launch.shared = one_off;
    launch.shape.slice = launch.tile.serial ? 8192 : 1024;
    return launch;
}

void Target::read_plain(Operation& operation, std::uint64_t size) const {
    operation.load = {work};
    operation.shape.input_size = operation.shape.input_used = static_cast<std::int64_t>(size);
    operation.shape.input_rotation = 0;
}

void Target::write_plain(Operation& operation, std::uint64_t size) const {
    operation.store = {work};
    operation.shape.output_size = static_cast<std::int64_t>(size);
    operation.shape.output_rotation = 0;
}

}  // namespace fftpipe
