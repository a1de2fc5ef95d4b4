#include "batch/batch.hpp"

#include <algorithm>
#include <chrono>

#include "batch/dispatcher.hpp"
#include "batch/worker.hpp"
#include "core/cores.hpp"
#include "core/setting.hpp"
#include "run/chunk_loop.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::chrono::milliseconds update_period{100};

/// Scales up the first readable input's. Finished ones count, so that a resumed run chooses the same device.
SharedDevice::Estimate estimate_workload(const JobDefinition& job, const Ledger& ledger) {
    double all_bytes = 0;
    for (const Item& item : ledger.items()) all_bytes += static_cast<double>(item.bytes);
    Reporter silent;
    for (const Item& item : ledger.items()) {
        if (item.bytes == 0) continue;
        try {
            const std::string& path = item.file.input;
            const std::optional<Clip> clip =
                item.file.is_tar()
                    ? first_clip_in_tar(item, ledger.options())
                    : Clip{.entry = std::make_shared<FileEntry>(path), .bytes = Stamp(path).bytes};
            if (!clip) continue;
            const FileDestination unused(item.file.output);
            const Task task = job.start(*clip->entry, unused, silent);
            Workload workload = workload_of(task);
            const double factor = all_bytes / static_cast<double>(clip->bytes);
            workload.flops *= factor;
            workload.bytes *= factor;
            return {task.problem, workload};
        } catch (const std::exception&) {
            continue;  // a worker reports it
        }
    }
    return {};
}

/// Throws `UsageError` for what would fail every member or segment alike.
void check_data_sets(const JobDefinition& job, const Ledger& ledger) {
    const auto any = [&](const auto& test) { return std::ranges::any_of(ledger.items(), test, &Item::file); };
    if (ledger.options().pack_bytes || any([](const File& file) { return file.is_tar(); }))
        job.format_for(SpoolDestination(nullptr, ""));
    if (!any(
            [](const File& file) { return file.segment && (file.segment->start || file.segment->duration); }))
        return;
    if (job.inverse) throw UsageError("an inverse transform takes all of its input, and the list has times");
    if (job.options.selection.start || job.options.selection.duration)
        throw UsageError(message("the list has its own times, so leave out `start` and `duration`"));
}

/// Runs the workers, and passes on the first error that stops one.
void work_through(Dispatcher& dispatcher, std::size_t workers, const JobDefinition& job, SharedDevice& device,
                  Ledger& ledger, Observer& observer) {
    const auto all_bytes = static_cast<double>(ledger.totals().bytes + 1);
    std::atomic<bool> stopped = false;
    const auto work = [&] {
        try {
            Worker worker(device, workers, stopped);
            for (auto feed = dispatcher.next(nullptr); feed && !stopped;) {
                if (std::optional<Clip> clip = feed->next(worker)) {
                    const double share = static_cast<double>(clip->bytes) / all_bytes;
                    worker.take(std::make_shared<ClipRun>(job, std::move(*clip), ledger), share);
                } else {
                    feed = dispatcher.next(feed);
                }
            }
            worker.flush();
        } catch (...) {
            stopped = true;
            throw;
        }
    };
    std::vector<std::future<void>> threads(workers);
    for (auto& thread : threads) thread = std::async(std::launch::async, work);
    for (auto& thread : threads) {
        while (thread.wait_for(update_period) == std::future_status::timeout)
            observer.update(ledger.totals());
    }
    for (auto& thread : threads) thread.get();
}

}  // namespace

Batch::Batch(Options options) : options_(std::move(options)) {}

Batch::~Batch() = default;

Totals Batch::run(const JobDefinition& given, Observer& observer) {
    JobDefinition job = given;
    job.options.output.format = job.options.output.format.value_or(job.usual_format);
    // One message now, rather than the same for every file.
    options_.extension = name_in(output_format_names, job.format_for(FileDestination(options_.folder)));
    if (job.second) {
        options_.shared_inputs = job.second->files();
        if (options_.inputs.list == "-" && options_.shared_inputs.front() == "-")
            throw UsageError(message("`list` and `with` cannot both be standard input"));
        options_.recipe += job.second->keep(observer);
    }
    if (job.settings_file) {
        options_.shared_inputs.push_back(job.settings_file->path);
        options_.recipe += job.settings_file->text;
    }
    Ledger ledger(options_, observer);
    check_data_sets(job, ledger);
    std::optional<Packer> packer;
    if (options_.pack_bytes) packer.emplace(ledger, *options_.pack_bytes);
    Dispatcher dispatcher(job, ledger, packer ? &*packer : nullptr);
    if (dispatcher.most_workers() > 0) {
        device_ = std::make_unique<SharedDevice>();
        const std::future<void> opening = std::async(std::launch::async, [&] {
            device_->open(
                options_.device, [&] { return estimate_workload(job, ledger); }, observer);
        });
        work_through(dispatcher, std::min(dispatcher.most_workers(), options_.jobs.value_or(cores_allowed())),
                     job, *device_, ledger, observer);
    }
    if (packer) packer->end_pack();
    ledger.close();
    return ledger.totals();
}

}  // namespace fftpipe::batch
