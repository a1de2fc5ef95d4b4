#include "device/device.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/setting.hpp"
#include "device/known_answer.hpp"

namespace fftpipe {
namespace {

/// The plans to try after one has failed: within the limits that the driver states, then the other schedule.
class SecondPlans {
public:
    SecondPlans(const FftProblem& problem, const FftGpuPlan& first, const DeviceInfo& device)
        : problem_(problem),
          may_change_schedule_(!problem.schedule),
          limits_(device.stated_limits.value_or(device.limits)),
          tried_{describe(first)} {
        problem_.schedule = first.schedule();
    }

    std::optional<FftGpuPlan> next(const Transform* failed) {
        if (failed != nullptr) limits_.group_size = std::min(limits_.group_size, failed->group_limit());
        if (std::optional<FftGpuPlan> plan = untried_plan()) return plan;
        if (!std::exchange(may_change_schedule_, false)) return std::nullopt;
        problem_.schedule = problem_.schedule == Schedule::group ? Schedule::serial : Schedule::group;
        return untried_plan();
    }

private:
    std::optional<FftGpuPlan> untried_plan() {
        try {
            FftGpuPlan plan = plan_fft(problem_, limits_);
            return tried_.insert(describe(plan)).second ? std::optional(std::move(plan)) : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;  // it does not fit these limits
        }
    }

    FftProblem problem_;
    bool may_change_schedule_;
    DeviceLimits limits_;
    std::set<std::string> tried_;
};

}  // namespace

DeviceFailure::DeviceFailure(const std::string& what_failed, const std::string& log)
    : DeviceError(what_failed + "; try another with " + setting("device") + (log.empty() ? "" : "\n" + log)),
      cause(what_failed) {}

std::unique_ptr<const Transform> Device::prepare(const FftProblem& problem) {
    Reporter silent;
    return prepare(problem, silent);
}

std::unique_ptr<const Transform> Device::prepare(const FftProblem& problem, Reporter& reporter) {
    std::optional<SecondPlans> second_plans;
    std::exception_ptr first_failure;
    for (std::optional<FftGpuPlan> attempt = plan(problem); attempt;) {
        std::unique_ptr<const Transform> transform;
        try {
            transform = build(std::move(*attempt));
            if (transform->has_new_programs()) {
                check_known_answer(*this, *transform);
                transform->keep_programs();
            }
            return transform;
        } catch (const DeviceFailure& failure) {
            if (!second_plans) {
                second_plans.emplace(problem, plan(problem), info_);
                first_failure = std::current_exception();
            }
            attempt = second_plans->next(transform.get());
            if (attempt) reporter.detail(failure.cause + ", so planning again");
        }
    }
    std::rethrow_exception(first_failure);
}

}  // namespace fftpipe
