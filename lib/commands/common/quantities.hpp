// Numbers as users write them. All of these throw `UsageError` with the reason alone.
#pragma once

#include <string>

namespace fftpipe {

/// It may be in scientific notation, as in 2.048e6.
double parse_number(const std::string& text);

/// Such as 440, 3k, 433.92M or 44.1kHz.
double parse_hertz(const std::string& text);

/// Such as 90, 1:30, 1:02:03.5, 250ms or 2min.
double parse_seconds(const std::string& text);

/// Whether `text` has a unit of time or a colon, and so cannot be a count of samples.
bool is_time(const std::string& text);

}  // namespace fftpipe
