#include <cstdio>
#include <cstdlib>
#include <new>

#include "device/open_device.hpp"
#include "heap.hpp"
#include "io/bytes/output_file.hpp"
#include "io/bytes/signals.hpp"
#include "shell/parser.hpp"

namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

int run(int argc, char** argv, std::unique_ptr<fftpipe::Command>& command, fftpipe::Console& console) {
    try {
        fftpipe::Invocation invocation;
        const char* const device = std::getenv("FFTPIPE_DEVICE");
        if (device != nullptr && *device != '\0') invocation.device = device;
        command = fftpipe::parse_command_line(argc, argv, invocation);
        console.set_verbosity(invocation.verbosity);
        return command ? command->run(invocation, console) : 0;
    } catch (const fftpipe::OutputClosed&) {
        return 0;
    } catch (const fftpipe::UsageError& error) {
        console.error(error.what());
        return wrong_usage;
    } catch (const std::bad_alloc&) {
        console.error("out of memory; cut the input into frames with -n, or take a part with --duration");
    } catch (const std::exception& error) {
        console.error(error.what());
    }
    return failure;
}

}  // namespace

int main(int argc, char** argv) {
    fftpipe::start_heap_in_huge_pages();
    fftpipe::tune_driver_environment();
    fftpipe::allow_signal_handlers();
    fftpipe::Console console;
    std::unique_ptr<fftpipe::Command> command;
    const int status = run(argc, argv, command, console);
    console.release_messages();
    std::fflush(stdout);
    // A shell reports this as the status 130, and stops the loop or the script that it is in.
    if (fftpipe::was_interrupted()) fftpipe::die_of(SIGINT);
    // The output is finished, and tearing down an OpenCL runtime takes longer than many a job.
    std::quick_exit(status);
}
