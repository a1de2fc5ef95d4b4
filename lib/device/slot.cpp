#include "device/slot.hpp"

#include <algorithm>

#include "fftpipe/error.hpp"
#include "plan/shape.hpp"

namespace fftpipe {

std::unique_ptr<Buffer> Slot::make_buffer(std::size_t bytes, Use) {
    return std::make_unique<HostBuffer>(bytes);
}

const Buffer& Slot::grow(std::unique_ptr<Buffer>& buffer, std::size_t bytes, Use use) {
    if (buffer && buffer->bytes >= bytes) return *buffer;
    buffer.reset();
    buffer = make_buffer(std::max<std::size_t>(bytes, 1), use);
    return *buffer;
}

std::span<std::byte> Slot::input(std::size_t bytes) {
    return grow(input_, bytes, Use::transfers).host.first(bytes);
}

void Slot::submit(const Transform& transform, const Rows& rows) {
    result_ = {};
    if (rows.frames == 0) return;
    const std::size_t needed = input_bytes(transform.problem(), rows);
    const std::size_t produced = output_bytes(transform.problem(), rows);
    if (!input_ || input_->bytes < needed) throw UsageError("the rows reach past the slot's input");
    grow(output_, produced, Use::transfers);
    upload(*input_, needed);
    enqueue(transform, rows, *input_, *output_);
    download(*output_, produced);
    flush();
    result_ = output_->host.first(produced);
}

std::span<std::byte> Slot::wait() {
    finish();
    return result_;
}

void Slot::enqueue(const Transform& transform, const Rows& rows, const Buffer& from, const Buffer& to,
                   Input input) {
    const FftGpuPlan& plan = transform.plan();
    if (rows.channels == 0 || rows.pool == 0) throw UsageError("rows need a channel, and a pool a frame");
    if (rows.hop != 0 && plan.problem.axes.size() > 1) throw UsageError("a hop needs a single axis");
    if (rows.hop == 0 && (plan.problem.filter || plan.problem.store.cross_spectra))
        throw UsageError("filters and cross spectra need a hop");
    const std::uint64_t at_once = frames_at_once(plan, rows, limits_);
    const std::size_t last = plan.launches.size() - 1;
    std::array<const Buffer*, 2> scratch{};
    for (std::size_t i = 0; i < std::min(last, scratch.size()); ++i) {
        const std::uint64_t bytes = plan.scratch_bytes(i) * at_once * rows.channels;
        const bool in_input =
            i == 1 && input == Input::spent && at_once == rows.frames && bytes <= from.bytes;
        scratch[i] = in_input ? &from : &grow(scratch_[i], bytes, Use::device);
    }
    for (std::uint64_t first = 0; first < rows.frames; first += at_once) {
        for (std::size_t index = 0; index <= last; ++index) {
            launch(transform, index,
                   dispatch(plan, index, rows, first, std::min(at_once, rows.frames - first), limits_),
                   index == 0 ? from : *scratch[(index - 1) % 2], index == last ? to : *scratch[index % 2]);
        }
    }
}

}  // namespace fftpipe
