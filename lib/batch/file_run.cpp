#include "batch/file_run.hpp"

#include <algorithm>
#include <new>

#include "batch/inputs.hpp"
#include "core/setting.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe::batch {

FileRun::FileRun(const JobDefinition& job, const Item& item, Ledger& ledger)
    : item_(item),
      ledger_(ledger),
      format_(job.options.output.format.value_or(job.usual_format)),
      destination_(ledger.output_path(item.file), item.may_replace) {
    attempt([&] { task_ = job.start(FileEntry(item.file.input), destination_, *this); });
}

Delivery& FileRun::delivery() {
    if (delivery_) return *delivery_;
    const std::string path = ledger_.output_path(item_.file);
    create_folders(folder_of(path));
    return delivery_.emplace(task_, *this);
}

void FileRun::finish() {
    attempt([&] {
        const ArrayInfo written = delivery().finish();
        outcome_.shape = stored_shape(format_, written);
        const ArrayInfo& input = task_.input().array;
        if (const auto& [role, size, grid] = input.dimensions.front();
            role == Role::sample && input.rate && size != unknown_size) {
            progress(static_cast<double>(size) / *input.rate, std::nullopt);
        }
    });
    if (ended_) return;
    outcome_.status = Status::ok;
    end();
}

void FileRun::fail(const std::exception& error) {
    if (ended_) return;
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const std::string cause = no_memory ? spelled("out of memory; lower `jobs`") : error.what();
    outcome_.error = cause.starts_with(item_.file.input) ? cause : item_.file.input + ": " + cause;
    delivery_.reset();
    progress(0, std::nullopt);
    end();
}

void FileRun::end() {
    ended_ = true;
    progress(std::nullopt, 1);
    ledger_.record(item_, std::move(outcome_));
}

void FileRun::warning(const std::string& message) {
    ledger_.warn(message);
    const std::lock_guard lock(warnings_mutex_);  // a chunk loop reads and writes on two threads
    outcome_.warnings.push_back(message);
}

void FileRun::progress(std::optional<double> seconds, std::optional<double> share) {
    const std::int64_t bytes =
        share ? static_cast<std::int64_t>(std::min(*share, 1.0) * static_cast<double>(item_.bytes))
              : bytes_done_;
    ledger_.advance(bytes - bytes_done_, seconds.value_or(seconds_done_) - seconds_done_);
    bytes_done_ = bytes;
    seconds_done_ = seconds.value_or(seconds_done_);
}

}  // namespace fftpipe::batch
