#pragma once

#include <exception>
#include <optional>

#include "batch/clip.hpp"
#include "batch/ledger.hpp"
#include "batch/measured_entry.hpp"
#include "run/task.hpp"

namespace fftpipe::batch {

/// One clip on its way through a batch. It ends through `finish` or its first error.
class ClipRun final : public Reporter {
public:
    ClipRun(const JobDefinition& job, Clip clip, Ledger& ledger);

    bool is_running() const { return !ended_; }
    Task& task() { return task_; }
    /// Opens the output when it is first needed.
    Delivery& delivery();

    /// Does nothing after a failure. An exception from `step` fails this clip alone.
    template <typename Step>
    void attempt(const Step& step) {
        if (ended_) return;
        try {
            step();
        } catch (const std::exception& error) {
            fail(error);
        }
    }

    void fail(const std::exception& error);
    void finish();

    void warning(const std::string& message) override;
    void settings_warning(const std::string& message) override { ledger_.warn_once(message); }
    void note(const std::string& message) override { ledger_.note(message); }
    void progress(std::optional<double> seconds, std::optional<double> share) override;

private:
    void end();

    const Clip clip_;
    Ledger& ledger_;
    /// The batch's, with the segment's times.
    std::optional<JobDefinition> own_job_;
    const JobDefinition& job_;
    const MeasuredEntry entry_;
    Task task_;
    std::optional<Delivery> delivery_;
    std::mutex warnings_mutex_;
    Record outcome_;
    bool ended_ = false;
    /// What the ledger has been told so far.
    std::int64_t bytes_done_ = 0;
    double seconds_done_ = 0;
};

}  // namespace fftpipe::batch
