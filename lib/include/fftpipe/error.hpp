#pragma once

#include <stdexcept>

namespace fftpipe {

/// A failure whose message names the cause and, where there is one, the cure.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A request that contradicts itself or its input.
class __attribute__((visibility("default"))) UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace fftpipe
