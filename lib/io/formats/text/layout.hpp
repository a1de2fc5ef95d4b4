#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/formats/text/headings.hpp"
#include "io/formats/text/lines.hpp"
#include "io/source.hpp"

namespace fftpipe::text {

enum class Content { nothing, words, dates, numbers };

struct Column {
    Content content = Content::nothing;
    /// Its cell in the typical row, and its cells in the rows of names and units.
    std::string example;
    std::vector<std::string> names;
    Heading heading;
};

/// How a table is laid out, as its first rows and the lines above them show.
struct TableLayout {
    char separator = ',';
    std::uint64_t typical_line = 0;
    std::vector<Column> columns;
    bool has_complex_cells = false;
    Settings settings;
};

/// Reads the lines above the table.
TableLayout find_layout(Lines& lines, const InputOptions& options);

}  // namespace fftpipe::text
