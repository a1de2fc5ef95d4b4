#include "pipeline/run/task_runner.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "fftpipe/error.hpp"

namespace fftpipe {

TaskRunner::TaskRunner(std::string device)
    : wanted_(std::move(device)), preloading_(preload_drivers(wanted_)) {}

void TaskRunner::wait_for_device(const Task& task) {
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

void TaskRunner::run(Task& task, Pace pace, Reporter& reporter) {
    Delivery delivery(task);
    opening_ = std::async(std::launch::async,
                          [this, &reporter, problem = task.problem, workload = workload_of(task)] {
                              return open_device(wanted_, problem, workload, reporter);
                          });
    Stream stream(task, pace, reporter);
    // A live input could keep us waiting, with an error of the device unreported.
    if (pace == Pace::full) stream.read_ahead();
    wait_for_device(task);
    const auto& [device, transform] = opened_;
    reporter.detail(describe(transform->plan()));
    stream.run(*device, *transform, chunk_bytes_for(device->info().limits), delivery);
    delivery.finish();
}

Pace pace_for(const std::string& path) {
    struct stat status {};
    const bool found = (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0;
    return found && S_ISREG(status.st_mode) ? Pace::full : Pace::prompt;
}

}  // namespace fftpipe
