// Runs a job inside a Python process: without the GIL, with plans that last, and under Python's own signals.
#pragma once

#include <mutex>

#include "run/job.hpp"

namespace fftpipe::python {

/// Holds remarks back until the GIL is ours again.
class Remarks final : public Reporter {
public:
    struct Remark {
        std::string text;
        bool is_note;
    };

    void warning(const std::string& message) override { add({message, false}); }
    void note(const std::string& message) override { add({message, true}); }
    /// Once the job has ended.
    const std::vector<Remark>& all() const { return remarks_; }

private:
    void add(Remark remark) {
        const std::lock_guard lock(mutex_);
        remarks_.push_back(std::move(remark));
    }

    std::mutex mutex_;
    std::vector<Remark> remarks_;
};

/// Call it with the GIL. What a signal's handler raises, such as KeyboardInterrupt, ends the job.
void run_job(const Job& job, const Entry& input, const Destination& destination, const std::string& device,
             Reporter& reporter);

}  // namespace fftpipe::python
