#include "pipeline/run/task_runner.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fftpipe/error.hpp"

namespace fftpipe {

TaskRunner::TaskRunner(std::string device)
    : wanted_(std::move(device)), listing_(std::async(std::launch::async, [] { list_devices(); })) {}

void TaskRunner::open_device(const FftProblem& problem, const Workload& workload) {
    listing_.get();
    device_ = std::make_unique<Device>(choose_device(wanted_, workload));
    transform_ = std::make_unique<Transform>(*device_, problem);
}

void TaskRunner::wait_for_device(const Task& task) {
    try {
        opening_.get();
    } catch (const Error& error) {
        // With the device open, it is this input's transform that could not be made.
        if (!device_ || dynamic_cast<const UsageError*>(&error) != nullptr) throw;
        throw Error(task.source->info().name + ": " + error.what());
    }
}

void TaskRunner::run(Task& task, Pace pace, Reporter& reporter) {
    Delivery delivery(task);
    opening_ =
        std::async(std::launch::async, &TaskRunner::open_device, this, task.problem, workload_of(task));
    Stream stream(task, pace, reporter);
    // A live input could keep us waiting, with an error of the device unreported.
    if (pace == Pace::full) stream.read_ahead();
    wait_for_device(task);
    reporter.detail(fmt::format("device {}: {}", device_->info().index, device_->info().name));
    reporter.detail(describe(transform_->plan()));
    stream.run(*device_, *transform_, chunk_bytes_for(device_->info().limits), delivery);
    delivery.finish();
}

Pace pace_for(const std::string& path) {
    struct stat status {};
    const bool found = (path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) == 0;
    return found && S_ISREG(status.st_mode) ? Pace::full : Pace::prompt;
}

}  // namespace fftpipe
