// What the words above a table say: of a column, and of the time between rows.
#pragma once

#include <optional>
#include <string_view>

#include "io/source.hpp"

namespace fftpipe::text {

/// `unnamed` includes "X". An `index` is an axis that is not time, such as a counter or a distance.
enum class Meaning { unnamed, signal, time, index };

struct Heading {
    Meaning meaning = Meaning::unnamed;
    /// "Time" and "Index" are. "t" and "Position" name an axis only if the values rise.
    bool is_plain = false;
    /// In seconds.
    std::optional<double> unit;

    /// Takes in a cell: the name first, and then the unit below it.
    void read(std::string_view cell);
};

/// Whether these head the real and the imaginary part of one signal, as "I (V)" and "Q (V)" do.
bool head_complex_parts(std::string_view real, std::string_view imaginary);

/// The name and the unit in a column's cells above the table, as in "CH1" over "Volt", or "speed (m/s)".
ChannelHeading channel_heading(const std::vector<std::string>& cells);

struct Settings {
    std::optional<double> rate;
    /// In seconds, for times whose heading has none.
    std::optional<double> time_unit;

    /// Takes in a line such as "Sample Rate: 44.1 kHz", "Delta_X,0.001" or "Time unit: ms".
    void read(std::string_view line);
};

}  // namespace fftpipe::text
