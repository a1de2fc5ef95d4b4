#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/source.hpp"
#include "io/text/headings.hpp"
#include "io/text/lines.hpp"

namespace fftpipe::text {

enum class Content { nothing, words, dates, numbers };

struct Column {
    Content content = Content::nothing;
    /// Its cell in a typical row.
    std::string example;
    /// Its cells in the rows of names and units, from the top.
    std::vector<std::string> names;
    Heading heading;
};

/// How a table is laid out, as its first rows and the lines above them show.
struct TableFormat {
    char separator = ',';
    std::vector<Column> columns;
    bool has_complex_cells = false;
    std::uint64_t typical_line = 0;
    Settings settings;
};

/// Reads the lines above the table.
TableFormat find_table(Lines& lines, const InputOptions& options);

/// Whether `line` is all numbers or dates, in several columns.
bool is_row_of_several(std::string_view line);

}  // namespace fftpipe::text
