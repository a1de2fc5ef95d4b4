// Our own CSV, which has a row for each value: the columns that say where it lies, and then the value.
#pragma once

#include "io/formats/text/table.hpp"

namespace fftpipe::text {

/// If the headings are those of a spectrum, or of a signal in several channels or frames: reads all the rows
/// for the shape, the rate and the kind of transform, and sets `values` to the columns of the values.
std::optional<ArrayInfo> read_long_table(Table& table, std::optional<double> rate, Picks& values);

}  // namespace fftpipe::text
