// A job's result, in memory that NumPy can take over.
#pragma once

#include <cstdlib>

#include "io/destination.hpp"

namespace fftpipe::python {

/// The values are dense, in C or in Fortran order.
struct Result {
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };

    std::unique_ptr<std::byte, Free> values;
    ArrayInfo info;
    /// As the .npy file would have it.
    std::vector<std::uint64_t> shape;
    /// In bytes.
    std::vector<std::uint64_t> strides;

    /// NumPy's name of the type, as in "=c8".
    std::string typestr() const;
    /// What the .npy file would record for the inverse transform, if anything.
    std::optional<ArrayInfo> saved() const;
};

class ResultDestination final : public Destination {
public:
    explicit ResultDestination(Result& result) : result_(result) {}

    bool is_memory() const override { return true; }
    OutputFormat format_for(const FormatRequest& request) const override;
    std::unique_ptr<Sink> open_array(const FormatRequest& request, const ArrayInfo& array,
                                     Reporter& reporter) const override;
    OutputFile open_file() const override;

private:
    Result& result_;
};

}  // namespace fftpipe::python
