#include "run/runner.hpp"

#include "run/chunk_loop.hpp"

namespace fftpipe {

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

void Runner::run(const JobDefinition& job, const Entry& input, const Destination& destination,
                 Reporter& reporter) {
    job.format_for(destination);
    destination.refuse_replacing(input.files());
    if (!opened_.device) preloading_ = preload_drivers(wanted_);
    Task task = job.start(input, destination, reporter);
    Delivery delivery(task, reporter);
    opening_ = std::async(std::launch::async,
                          [this, &reporter, problem = task.problem, workload = workload_of(task)] {
                              if (opened_.device)
                                  return OpenedDevice{opened_.device, opened_.device->prepare(problem)};
                              return open_device(wanted_, problem, workload, reporter);
                          });
    const bool live = input.may_be_live();
    ChunkLoop loop(task, live ? Pace::prompt : Pace::full);
    // Only a driver takes long enough for this. A live input could keep us waiting, with its error
    // unreported.
    if (!live && opening_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
        loop.read_ahead();
    wait_for_device(task);
    const auto& [device, transform] = opened_;
    reporter.detail(describe(transform->plan()));
    loop.run(*device, *transform, chunk_bytes_for(device->info().limits), delivery);
    delivery.finish();
}

}  // namespace fftpipe
