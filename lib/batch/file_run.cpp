#include "pipeline/batch/file_run.hpp"

#include <algorithm>
#include <new>

#include "io/output_file.hpp"

namespace fftpipe::batch {

FileRun::FileRun(const Job& job, const Item& item, Ledger& ledger)
    : item_(item), ledger_(ledger), options_(job.options) {
    options_.output.path = ledger.output_path(item.file);
    options_.output.may_replace = item.may_replace;
    attempt(
        [&] { task_ = job.make_task(open_source(item.file.input, options_.input, *this), options_, *this); });
}

Delivery& FileRun::delivery() {
    if (delivery_) return *delivery_;
    const std::string& path = options_.output.path;
    create_folders(path.substr(0, path.rfind('/') + 1));
    return delivery_.emplace(task_);
}

void FileRun::deliver(const Chunk& chunk, std::span<const std::byte> result) {
    attempt([&] {
        if (chunk.rows.frames > 0) delivery().write(chunk, result);
        frames_done_ += chunk.frames;
        const auto frames = static_cast<double>(frames_done_);
        const auto expected = task_.feeder->expected_frames();
        progress(frames * task_.frame_seconds.value_or(0),
                 expected ? frames / static_cast<double>(*expected + 1) : 0);
    });
}

void FileRun::finish() {
    attempt([&] {
        const ArrayInfo written = delivery().finish();
        outcome_.shape = stored_shape(options_.output.format.value_or(OutputFormat::npy), written);
        const ArrayInfo& input = task_.source->info().array;
        if (const auto [role, size] = input.dimensions.front();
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
    const std::string cause = no_memory ? "out of memory; lower --jobs" : error.what();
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
    const std::lock_guard lock(warnings_mutex_);  // a stream reads and writes on two threads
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
