#include "device/timing.hpp"

#include <algorithm>
#include <chrono>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// By the host's clock, from before the first launch until the queue is empty.
double median_seconds(Slot& slot, const DeviceLimits& limits, const std::function<void()>& enqueue) {
    using Clock = std::chrono::steady_clock;
    constexpr std::size_t fewest_runs = 5;
    const std::chrono::milliseconds budget(limits.gpu ? 40 : 400);
    enqueue();
    slot.finish();
    std::vector<double> seconds;
    for (const auto end = Clock::now() + budget; seconds.size() < fewest_runs || Clock::now() < end;) {
        const auto start = Clock::now();
        enqueue();
        slot.finish();
        seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    return quantile(seconds, 0.5);
}

/// All ones is NaN, so a value that no kernel writes cannot pass a check.
void fill_with_ones(std::span<std::byte> bytes) {
    std::ranges::fill(bytes, std::byte{0xff});
}

double copy_rate(Slot& slot, const DeviceLimits& limits, std::size_t bytes) {
    const auto from = slot.make_buffer(round_up(bytes, Slot::copy_unit), Slot::Use::device);
    const auto to = slot.make_buffer(from->bytes, Slot::Use::device);
    slot.write(*from, 0, fill_with_ones);
    const double seconds = median_seconds(slot, limits, [&] { slot.copy(*from, *to); });
    return 2.0 * static_cast<double>(from->bytes) / seconds;
}

}  // namespace

DeviceTiming time_on_device(Device& device, const Transform& transform, const Rows& rows,
                            std::span<const std::byte> input, std::span<std::byte> output) {
    const DeviceLimits& limits = device.info().limits;
    const std::unique_ptr<Slot> slot = device.make_slot();
    DeviceTiming timing{.copy_bytes_per_second =
                            copy_rate(*slot, limits, (input.size() + output.size()) / 2)};

    const auto from = slot->make_buffer(input.size(), Slot::Use::device);
    const auto to = slot->make_buffer(output.size(), Slot::Use::transfers);
    slot->write(*from, 0, [&](std::span<std::byte> bytes) { std::ranges::copy(input, bytes.begin()); });
    fill_with_ones(to->host);
    slot->upload(*to, to->bytes);
    timing.seconds = median_seconds(*slot, limits, [&] { slot->enqueue(transform, rows, *from, *to); });
    slot->download(*to, to->bytes);
    slot->finish();
    std::ranges::copy(to->host, output.begin());
    return timing;
}

}  // namespace fftpipe
