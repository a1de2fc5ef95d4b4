#pragma once

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <numbers>

#include "device/buffer.hpp"
#include "plan/plan.hpp"
#include "plan/tables.hpp"

namespace fftpipe {

class Device;

/// A plan made ready on one device, for that device's slots to run. Threads may share it.
/// This class makes the kernels' arguments, and a device's own class adds a kernel for each launch.
class Transform {
public:
    virtual ~Transform() = default;
    const FftProblem& problem() const { return plan_.problem; }
    const FftGpuPlan& plan() const { return plan_; }
    std::uint64_t table_bytes() const;

    /// Whether a program has just been compiled, and so is not yet known to give right answers.
    virtual bool has_new_programs() const { return false; }
    /// They have passed a check, and may be cached.
    virtual void keep_programs() const {}
    /// The largest work-group that the driver promises for all of the kernels.
    virtual std::uint32_t group_limit() const { return std::numeric_limits<std::uint32_t>::max(); }

protected:
    explicit Transform(FftGpuPlan plan) : plan_(std::move(plan)) {}

    /// The tables of one of the plan's launches, filled and on the device. Null for those it does not use.
    std::array<const Buffer*, table_slots> tables_for(const Launch& launch, Device& device);

    /// A kernel's four factors, and then its two offsets, as kernels/parameters.h lists them.
    template <typename Real>
    using Factors = std::array<Real, 6>;

    template <typename Real>
    Factors<Real> factors_for(const Launch& launch) const {
        const Logarithm logarithm = problem().store.logarithm.value_or(Logarithm{});
        return {static_cast<Real>(launch.scale),
                static_cast<Real>(problem().load.preemphasis),
                std::max(static_cast<Real>(logarithm.floor), std::numeric_limits<Real>::min()),
                static_cast<Real>(logarithm.factor * std::numbers::ln2),
                static_cast<Real>(logarithm.offset),
                static_cast<Real>(problem().store.power_offset)};
    }

private:
    const FftGpuPlan plan_;
    std::map<Table::Identity, std::unique_ptr<Buffer>> tables_;
};

}  // namespace fftpipe
