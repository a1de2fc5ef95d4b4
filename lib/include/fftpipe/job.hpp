#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fftpipe/context.hpp"
#include "fftpipe/error.hpp"
#include "fftpipe/problem.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe {

/// A result in memory, with the shape of the command's .npy file.
struct Array {
    Scalar scalar = Scalar::f32;
    /// A value is then two numbers: re, im.
    bool complex = false;
    std::vector<std::uint64_t> shape;
    /// In values, from an entry of each axis to the next.
    std::vector<std::uint64_t> strides;
    std::vector<std::byte> bytes;
    /// Of the signal, in hertz.
    std::optional<double> rate;
};

/// An input in the caller's memory. It means what an array of that shape does in a .npy file, except that
/// integers are scaled as `Scalar` says.
struct ArrayView {
    const void* data = nullptr;
    Scalar scalar = Scalar::f32;
    bool complex = false;
    std::vector<std::uint64_t> shape;
    /// In values, and of any sign. Empty for C order.
    std::vector<std::int64_t> strides;
};

struct JobDefinition;

/// A command with its settings checked, from `make_job`. Threads may run it at once, on any inputs.
class __attribute__((visibility("default"))) Job {
public:
    explicit Job(std::shared_ptr<const JobDefinition> definition) : definition_(std::move(definition)) {}

    /// From a file to a file, whose extension picks the format. Without a reporter, warnings are dropped.
    void write(const Context& context, const std::string& input, const std::string& output,
               Reporter* reporter = nullptr) const;
    /// From a file to memory. Pictures and lists of tones need `write`.
    Array compute(const Context& context, const std::string& input, Reporter* reporter = nullptr) const;
    /// From memory, which it reads in place.
    Array compute(const Context& context, const ArrayView& input, Reporter* reporter = nullptr) const;

    const JobDefinition& definition() const { return *definition_; }

private:
    std::shared_ptr<const JobDefinition> definition_;
};

}  // namespace fftpipe
