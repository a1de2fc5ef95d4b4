#include "device/fallback.hpp"

#include <exception>
#include <utility>

namespace fftpipe {

OpenedDevice first_working_device(std::span<const DeviceInfo> candidates, const DeviceOpener& open,
                                  const FftProblem& problem, Reporter& reporter) {
    std::exception_ptr first_error;
    std::string setback;
    for (const DeviceInfo& candidate : candidates) {
        if (!setback.empty()) reporter.note(std::exchange(setback, {}) + ", so using " + candidate.name);
        reporter.detail("device: " + candidate.name);
        try {
            const std::shared_ptr<Device> device = open(candidate);
            return {device, device->prepare(problem, reporter)};
        } catch (const UsageError&) {
            throw;
        } catch (const DeviceFailure& failure) {
            setback = failure.cause;
            if (!first_error) first_error = std::current_exception();
        } catch (const Error& too_large) {
            reporter.detail(too_large.what());
            if (!first_error) first_error = std::current_exception();
        }
    }
    std::rethrow_exception(first_error);
}

}  // namespace fftpipe
