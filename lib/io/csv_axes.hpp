#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/array_info.hpp"

namespace fftpipe {

/// A column that says where along one dimension a row's value lies.
struct CsvAxis {
    std::size_t dimension = 0;
    std::string heading;
    std::function<double(std::uint64_t index)> position;
};

/// In the order of the columns: channel, frame, other axes, and then frequency or time.
std::vector<CsvAxis> csv_axes(const ArrayInfo& array);

}  // namespace fftpipe
