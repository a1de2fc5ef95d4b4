#pragma once

#include "plan/tile.hpp"

namespace fftpipe {

/// Sets the paddings and the stride of a group tile, so that its exchanges collide least in the banks of
/// local memory.
void spread_over_banks(Tile& tile, const TileRequest& request);

}  // namespace fftpipe
