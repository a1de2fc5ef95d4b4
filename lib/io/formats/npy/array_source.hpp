// An array as NumPy describes it, whether its values are in a file or in memory.
#pragma once

#include <functional>

#include "io/formats/npy/npy_header.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// Fills `buffer` with the numbers from the `first` on, converted to `scalar`. A complex value is two of
/// them. Threads may call it at once.
using NumberReader = std::function<void(std::uint64_t first, std::span<std::byte> buffer, Scalar scalar)>;

struct StoredArray {
    std::string name;
    NpyHeader header;
    NumberReader read;
    /// What the array meant when fftpipe made it, and the name of the place that says so.
    std::optional<ArrayInfo> saved;
    std::string origin;
};

/// As `open_npy` describes it.
std::unique_ptr<Source> open_stored_array(const StoredArray& array, const InputOptions& options);

}  // namespace fftpipe
