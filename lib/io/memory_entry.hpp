#pragma once

#include "io/entry.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {

/// A caller's array, as NumPy describes one.
struct StridedArray {
    const std::byte* data = nullptr;
    /// Of a real number, or of one part of a complex one.
    NumberFormat format;
    bool complex = false;
    std::vector<std::uint64_t> shape;
    /// In bytes. They may be negative or 0.
    std::vector<std::int64_t> strides;
};

/// Reads an array in place, as if it had been saved as .npy. Its memory must outlive the sources.
class MemoryEntry final : public Entry {
public:
    /// `name` is for messages. `saved` is what a .npy file of fftpipe's would say of the array.
    MemoryEntry(std::string name, StridedArray array, std::optional<ArrayInfo> saved = {})
        : name_(std::move(name)), array_(std::move(array)), saved_(std::move(saved)) {}

    std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const override;

private:
    std::string name_;
    StridedArray array_;
    std::optional<ArrayInfo> saved_;
};

}  // namespace fftpipe
