#include "device/transform.hpp"

#include <algorithm>

#include "device/device.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

/// A convolution's filter is a spectrum. The kernels compute it, as they do every other.
std::unique_ptr<Buffer> spectrum_of(const Buffer& values, const Table& table, const FftGpuPlan& plan,
                                    Device& device, Slot& slot) {
    const std::uint64_t length = table.transform_length;
    const Rows rows{.frames = table.transforms};
    FftProblem problem{.axes = {{length, length}},
                       .one_off = plan.problem.one_off && table.split == 1,
                       .schedule = plan.schedule(),
                       .split = table.split};
    problem.load.scalar = problem.store.scalar = precision_of(plan.problem);
    const std::unique_ptr<const Transform> transform = device.prepare(problem);
    std::unique_ptr<Buffer> spectrum = slot.make_buffer(values.bytes, Slot::Use::device);
    slot.write(*spectrum, output_bytes(problem, rows),
               [](std::span<std::byte> padding) { std::ranges::fill(padding, std::byte{}); });
    slot.enqueue(*transform, rows, values, *spectrum, Slot::Input::spent);
    slot.finish();
    return spectrum;
}

}  // namespace

std::uint64_t Transform::table_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [identity, buffer] : tables_) bytes += buffer->bytes;
    return bytes;
}

std::array<const Buffer*, table_slots> Transform::tables_for(const Launch& launch, Device& device) {
    const std::unique_ptr<Slot> slot = device.make_slot();
    std::array<const Buffer*, table_slots> buffers{};
    std::ranges::transform(tables_of(launch, problem()), buffers.begin(), [&](const auto& table) -> Buffer* {
        if (!table) return nullptr;
        std::unique_ptr<Buffer>& buffer = tables_[table->identity];
        if (buffer) return buffer.get();
        buffer = slot->make_buffer(table->bytes, Slot::Use::device);
        slot->write(*buffer, 0, table->fill);
        if (table->transform_length != 0) buffer = spectrum_of(*buffer, *table, plan_, device, *slot);
        return buffer.get();
    });
    slot->finish();
    return buffers;
}

}  // namespace fftpipe
