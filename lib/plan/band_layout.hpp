#pragma once

#include "plan/launch.hpp"

namespace fftpipe {

/// A filter bank in the form that kernels/stages/filter_bank.cl reads.
struct BandLayout {
    std::vector<std::int32_t> index;
    std::vector<double> weights;
};

BandLayout lay_out_bands(const std::vector<Band>& bands, std::uint64_t bins, const Tile& tile);

}  // namespace fftpipe
