// Even steps for rows whose times lack them.
#pragma once

#include <vector>

#include "io/formats/text/table.hpp"

namespace fftpipe::text {

using Rows = std::vector<std::vector<double>>;

/// A row every `step`, from the first of `times` to the last. Those are sorted, and there is one for each of
/// `rows`. Only the values of `picks` are filled in. `lines` is for messages.
KeptRows interpolate(const std::vector<double>& times, const Rows& rows, const Picks& picks, double step,
                     const Lines& lines);

}  // namespace fftpipe::text
