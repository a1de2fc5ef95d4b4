// Our own CSV, which has a row for each value: the columns that say where it lies, and then the value.
#pragma once

#include <optional>

#include "io/text/row_source.hpp"

namespace fftpipe::text {

/// If the headings are those of a spectrum, or of a signal in several channels or frames: reads all the rows
/// for the shape, the rate and the kind of transform, sets `rows` to deliver the values, and returns true.
bool read_long_table(RowSource& rows, std::optional<double> stated_rate, Reporter& reporter);

}  // namespace fftpipe::text
