// A device with the faults of real drivers. Where it works, it computes plain f32 transforms by the
// definition.
#pragma once

#include <cstring>
#include <functional>

#include "device/device.hpp"
#include "plan/shape.hpp"
#include "reference/dft.hpp"

namespace fftpipe::test {

enum class Fault { none, build, launch, wrong_numbers, slightly_wrong, not_a_number };

class FakeDevice final : public Device {
public:
    using Faults = std::function<Fault(const FftGpuPlan&)>;

    FakeDevice(DeviceInfo info, Faults faults) : Device(std::move(info)), faults_(std::move(faults)) {}

    std::unique_ptr<Slot> make_slot() override { return std::make_unique<FakeSlot>(*this); }

    bool is_cached = false;
    std::uint32_t group_limit = 1024;
    int builds = 0;
    int launches = 0;
    /// The descriptions of the plans that would be in the cache.
    std::vector<std::string> kept;

private:
    struct FakeTransform final : Transform {
        FakeTransform(FakeDevice& owner, FftGpuPlan planned) : Transform(std::move(planned)), device(owner) {}
        bool has_new_programs() const override { return !device.is_cached; }
        void keep_programs() const override { device.kept.push_back(describe(plan())); }
        std::uint32_t group_limit() const override { return device.group_limit; }

        FakeDevice& device;
    };

    class FakeSlot final : public Slot {
    public:
        explicit FakeSlot(FakeDevice& device) : Slot(device.info().limits), device_(device) {}
        void copy(const Buffer&, const Buffer&) override {}
        void flush() override {}
        void finish() override {}

    private:
        void launch(const Transform& transform, std::size_t index, const Dispatch& work, const Buffer& from,
                    const Buffer& to) override {
            ++device_.launches;
            const Fault fault = device_.faults_(transform.plan());
            if (fault == Fault::launch) throw DeviceFailure(device_.info().name + " could not launch");
            if (index == 0) input_ = from.host;
            if (index + 1 < transform.plan().launches.size()) return;
            std::vector<std::complex<float>> results;
            const FftProblem& problem = transform.problem();
            for (std::int64_t frame = 0; frame < work.rows.frames; ++frame) {
                const reference::RowDft row(problem, reference::StoredRow(problem, {}, input_, frame, 0));
                for (std::uint64_t bin = 0; bin < problem.axes[0].length; ++bin)
                    results.emplace_back(row[bin]);
            }
            if (fault == Fault::wrong_numbers) std::swap(results[1], results[2]);
            if (fault == Fault::slightly_wrong) results[3] *= 1.01F;
            if (fault == Fault::not_a_number) results.back() = NAN;
            std::memcpy(to.host.data(), results.data(), results.size() * sizeof results[0]);
        }

        FakeDevice& device_;
        std::span<const std::byte> input_;
    };

    std::unique_ptr<const Transform> build(FftGpuPlan plan) override {
        ++builds;
        if (faults_(plan) == Fault::build)
            throw DeviceFailure(info().name + " could not compile", "line 1: oops");
        return std::make_unique<FakeTransform>(*this, std::move(plan));
    }

    const Faults faults_;
};

inline FakeDevice::Faults always(Fault fault) {
    return [fault](const FftGpuPlan&) { return fault; };
}

}  // namespace fftpipe::test
