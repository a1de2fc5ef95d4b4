#include "native/running.hpp"

#include <nanobind/nanobind.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>

#include "core/interrupt.hpp"
#include "run/runner.hpp"

namespace fftpipe::python {
namespace {

/// The GIL guards it. It is never destroyed: at exit a daemon thread may be using it, and after a fork its
/// lock may be held and its devices are dead.
std::shared_ptr<DeviceCache>* process_devices = nullptr;

std::shared_ptr<DeviceCache> shared_devices() {
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { process_devices = nullptr; });
    if (process_devices == nullptr) process_devices = new auto(std::make_shared<DeviceCache>());
    return *process_devices;
}

/// Lets other threads run while it lasts.
class ReleasedGil {
public:
    ReleasedGil() = default;
    ReleasedGil(const ReleasedGil&) = delete;
    ~ReleasedGil() { acquire(); }

    /// Runs Python's handlers now and then. If one raises, that stays Python's current exception, and this
    /// throws.
    void check_signals() {
        // Taking the GIL may mean a wait of 5 ms.
        constexpr auto interval = std::chrono::milliseconds(100);
        if (!raised_ && Clock::now() - last_check_ > interval) {
            acquire();
            raised_ = PyErr_CheckSignals() != 0;
            thread_ = PyEval_SaveThread();
            last_check_ = Clock::now();
        }
        if (raised_) throw Error("interrupted");
    }

private:
    using Clock = std::chrono::steady_clock;

    void acquire() {
        try {
            PyEval_RestoreThread(thread_);
        } catch (...) {
            // At exit, Python before 3.14 ends a daemon thread here by unwinding it, which would abort the
            // process.
            while (true) ::pause();
        }
    }

    PyThreadState* thread_ = PyEval_SaveThread();
    Clock::time_point last_check_ = Clock::now();
    bool raised_ = false;
};

}  // namespace

void run_job(const Job& job, const Entry& input, const Destination& destination, const std::string& device,
             Reporter& reporter) {
    const std::shared_ptr<DeviceCache> devices = shared_devices();
    try {
        ReleasedGil gil;
        const InterruptCheck interrupts([&gil] { gil.check_signals(); });
        Runner(device, devices).run(job.definition(), input, destination, reporter);
    } catch (const std::exception&) {
        if (PyErr_Occurred() == nullptr) throw;
    }
    if (PyErr_Occurred() != nullptr) throw nanobind::python_error();
}

}  // namespace fftpipe::python
