// Our own CSV, which has a row for each value: the columns that say where it lies, and then the value.
#pragma once

#include <optional>

#include "io/text/row_source.hpp"

namespace fftpipe::text {

/// Whether the last two headings are "re" and "im".
bool has_complex_values(const TableFormat& format);

/// Whether the headings are those of a spectrum, or of a signal in several channels or frames.
bool is_long_table(const TableFormat& format);

/// Reads all the rows for the shape, the rate and the kind of transform, and sets `rows` to deliver the
/// values.
void read_long_table(RowSource& rows, std::optional<double> stated_rate);

}  // namespace fftpipe::text
