#include "batch/batch.hpp"

#include <algorithm>
#include <chrono>

#include "batch/worker.hpp"
#include "core/cores.hpp"
#include "core/setting.hpp"
#include "core/work_queue.hpp"
#include "run/chunk_loop.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::chrono::milliseconds update_period{100};
constexpr std::uint64_t large_file_bytes = 4 << 20;

/// Large files start first, so that none is left running alone at the end. The rest keep their folder's
/// order.
std::vector<const Item*> work_order(const std::vector<Item>& items) {
    std::vector<const Item*> order;
    for (const Item& item : items) {
        if (!item.finished) order.push_back(&item);
    }
    std::ranges::stable_sort(order, std::greater(),
                             [](const Item* item) { return item->bytes / large_file_bytes; });
    return order;
}

/// Scales up the first readable file's. Finished files count, so that a resumed run chooses the same device.
SharedDevice::Estimate estimate_workload(const JobDefinition& job, const std::vector<Item>& items) {
    double all_bytes = 0;
    for (const Item& item : items) all_bytes += static_cast<double>(item.bytes);
    Reporter silent;
    for (const Item& item : items) {
        if (item.bytes == 0) continue;
        try {
            const FileDestination unused(item.file.output);
            const Task task = job.start(FileEntry(item.file.input), unused, silent);
            Workload workload = workload_of(task);
            const double factor = all_bytes / static_cast<double>(item.bytes);
            workload.flops *= factor;
            workload.bytes *= factor;
            return {task.problem, workload};
        } catch (const std::exception&) {
            continue;  // a worker reports it
        }
    }
    return {};
}

/// Hands the files out to workers, and passes on the first error that stops one.
void work_through(const std::vector<const Item*>& order, std::size_t workers, const JobDefinition& job,
                  SharedDevice& device, Ledger& ledger, Observer& observer) {
    const auto all_bytes = static_cast<double>(ledger.totals().bytes + 1);
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        try {
            const WorkQueue::OwnCore core;
            Worker worker(device, workers);
            for (std::size_t index = next++; index < order.size(); index = next++) {
                const Item& item = *order[index];
                worker.take(std::make_shared<FileRun>(job, item, ledger),
                            static_cast<double>(item.bytes) / all_bytes);
            }
            worker.flush();
        } catch (...) {
            next = order.size();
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
    const OutputFormat format = job.format_for(FileDestination(options_.folder));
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
    Ledger ledger(options_, name_in(output_format_names, format), observer);
    const std::vector<const Item*> order = work_order(ledger.items());
    if (!order.empty()) {
        device_ = std::make_unique<SharedDevice>();
        const std::future<void> opening = std::async(std::launch::async, [&] {
            device_->open(
                options_.device, [&] { return estimate_workload(job, ledger.items()); }, observer);
        });
        work_through(order, std::min(order.size(), options_.jobs.value_or(cores_allowed())), job, *device_,
                     ledger, observer);
    }
    ledger.close();
    return ledger.totals();
}

}  // namespace fftpipe::batch
