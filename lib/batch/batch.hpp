// A job on many files: one process and one device, and a worker for each core.
#pragma once

#include <cstdint>
#include <string>

#include "batch/options.hpp"
#include "run/job.hpp"

namespace fftpipe::batch {

struct Totals {
    /// Files, segments, and the members of the tars that are finished.
    std::uint64_t files = 0;
    std::uint64_t ok = 0;
    std::uint64_t failed = 0;
    std::uint64_t skipped = 0;
    std::uint64_t warnings = 0;
    /// Of the inputs that are not skipped.
    std::uint64_t bytes = 0;
    std::uint64_t bytes_done = 0;
    double signal_seconds = 0;
};

class Observer : public Reporter {
public:
    /// A file has failed, and the batch goes on.
    virtual void failure(const std::string& message) = 0;
    /// Called several times a second.
    virtual void update(const Totals& totals) = 0;
};

class SharedDevice;

/// Destroying it tears the device down, which a process about to exit can spare.
class Batch {
public:
    explicit Batch(Options options);
    ~Batch();

    /// Throws only for what stops all files, such as having no device.
    Totals run(const JobDefinition& job, Observer& observer);

private:
    Options options_;
    std::unique_ptr<SharedDevice> device_;
};

}  // namespace fftpipe::batch
