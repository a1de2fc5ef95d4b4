#include "batch/clip_run.hpp"

#include <algorithm>
#include <new>

#include "core/setting.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe::batch {
namespace {

std::optional<JobDefinition> job_for(const Segment* segment, const JobDefinition& job) {
    if (segment == nullptr || (!segment->start && !segment->duration)) return std::nullopt;
    JobDefinition own = job;
    own.options.selection.start = segment->start;
    own.options.selection.duration = segment->duration;
    own.options.selection.is_segment = true;
    return own;
}

}  // namespace

std::string fault_of(const std::string& name, const std::exception& error) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const std::string cause = no_memory ? spelled("out of memory; lower `jobs`") : error.what();
    return cause.starts_with(name) ? cause : name + ": " + cause;
}

ClipRun::ClipRun(const JobDefinition& job, Clip clip, Ledger& ledger)
    : clip_(std::move(clip)),
      ledger_(ledger),
      own_job_(job_for(clip_.segment, job)),
      job_(own_job_ ? *own_job_ : job),
      entry_(*clip_.entry) {
    for (const std::string& message : clip_.warnings) ClipRun::warning(message);
    attempt([&] { task_ = job_.start(entry_, *clip_.destination, *this); });
}

Delivery& ClipRun::delivery() {
    if (delivery_) return *delivery_;
    if (!clip_.folder.empty()) create_folders(clip_.folder);
    return delivery_.emplace(task_, *this);
}

void ClipRun::finish() {
    attempt([&] {
        const ArrayInfo written = delivery().finish();
        outcome_.shape = stored_shape(job_.options.output.format.value_or(job_.usual_format), written);
        outcome_.rate = entry_.rate();
        outcome_.seconds = entry_.seconds_in(job_.options.selection);
        // Only the task knows which axis of an array is time.
        const ArrayInfo& input = task_.input().array;
        if (const auto& [role, size, grid] = input.dimensions.front();
            !outcome_.seconds && role == Role::sample && input.rate && size != unknown_size) {
            outcome_.seconds = static_cast<double>(size) / *input.rate;
        }
        progress(outcome_.seconds, std::nullopt);
    });
    if (ended_) return;
    outcome_.status = Status::ok;
    end();
}

void ClipRun::fail(const std::exception& error) {
    if (ended_) return;
    outcome_.error = fault_of(clip_.name, error);
    delivery_.reset();
    progress(0, std::nullopt);
    end();
}

void ClipRun::end() {
    ended_ = true;
    progress(std::nullopt, 1);
    clip_.end(std::move(outcome_));
}

void ClipRun::warning(const std::string& message) {
    // A source knows its recording's name only.
    ledger_.warn(clip_.segment == nullptr || message.starts_with(clip_.name) ? message
                                                                             : clip_.name + ": " + message);
    const std::lock_guard lock(warnings_mutex_);  // a chunk loop reads and writes on two threads
    outcome_.warnings.push_back(message);
}

void ClipRun::progress(std::optional<double> seconds, std::optional<double> share) {
    const std::int64_t bytes =
        share ? static_cast<std::int64_t>(std::min(*share, 1.0) * static_cast<double>(clip_.bytes))
              : bytes_done_;
    ledger_.advance(bytes - bytes_done_, seconds.value_or(seconds_done_) - seconds_done_);
    bytes_done_ = bytes;
    seconds_done_ = seconds.value_or(seconds_done_);
}

}  // namespace fftpipe::batch
