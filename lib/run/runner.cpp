#include "run/runner.hpp"

namespace fftpipe {

OpenedDevice Runner::open_for(const FftProblem& problem, const Workload& workload, Reporter& reporter) const {
    if (opened_.device) return {opened_.device, opened_.device->prepare(problem)};
    return devices_->open(wanted_, problem, workload, reporter);
}

void Runner::open_device_for(const Task& task, ChunkLoop& loop, bool live, Reporter& reporter) {
    if (auto kept =
            opened_.device ? std::nullopt : devices_->find(wanted_, task.problem, expected_rows(task))) {
        opened_ = std::move(*kept);
        return;
    }
    opening_ = std::async(std::launch::async,
                          [this, &reporter, problem = task.problem, workload = workload_of(task)] {
                              return open_for(problem, workload, reporter);
                          });
    // Only a driver takes long enough for this. A live input could keep us waiting, with its error
    // unreported.
    if (!live && opening_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
        loop.read_ahead();
    wait_for_device(task);
    reporter.detail(describe(opened_.transform->plan()));
}

void Runner::wait_for_device(const Task& task) {
    try {
        opened_ = opening_.get();
    } catch (const DeviceError&) {
        throw;
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        throw Error(task.source->info().name + ": " + error.what());
    }
}

bool Runner::run_frames(ChunkLoop& loop, Delivery& delivery, std::uint64_t most_frames) const {
    const auto& [device, transform] = opened_;
    return loop.run(*device, *transform, chunk_bytes_for(device->info().limits), delivery, most_frames);
}

/// An input of unknown length starts as a small job. The move comes at a fixed frame, so that its bytes never
/// depend on timing.
void Runner::move_to_driver_if_long(const Task& task, ChunkLoop& loop, Delivery& delivery,
                                    Reporter& reporter) {
    if (opened_.device->info().kind != DeviceInfo::Kind::builtin) return;
    const auto pools = repeats_to_repay_cpu_driver(wanted_, workload_of(task.problem, task.rows(task.pool)));
    if (!pools) return;
    const std::uint64_t frames = *pools * task.pool;
    if (!run_frames(loop, delivery, frames)) return;
    opening_ = std::async(std::launch::async, [this, problem = task.problem, &reporter] {
        return devices_->open("cpu", problem, endless_work_on(problem), reporter);
    });
    // Meanwhile the driver starts, and may have to compile.
    if (run_frames(loop, delivery, frames)) wait_for_device(task);
}

void Runner::run(const JobDefinition& job, const Entry& input, const Destination& destination,
                 Reporter& reporter) {
    job.format_for(destination);
    destination.refuse_replacing(input.files());
    if (job.second) destination.refuse_replacing(job.second->files());
    if (job.settings_file) destination.refuse_replacing({job.settings_file->path});
    if (!opened_.device) preloading_ = preload_drivers(wanted_);
    Task task =
        job.start(input, destination, reporter, [&](const FftProblem& first, const Workload& workload) {
            OpenedDevice opened = open_for(first, workload, reporter);
            opened_.device = opened.device;
            return opened;
        });
    Delivery delivery(task, reporter);
    const bool live = input.may_be_live();
    ChunkLoop loop(task, live ? Pace::prompt : Pace::full, destination.is_memory());
    open_device_for(task, loop, live, reporter);
    if (!task.feeder->expected_frames() && !wanted_.empty() && !job.keeps_pace)
        move_to_driver_if_long(task, loop, delivery, reporter);
    run_frames(loop, delivery);
    delivery.finish();
}

}  // namespace fftpipe
