#pragma once

#include <functional>

#include "device/transform.hpp"
#include "plan/dispatch.hpp"

namespace fftpipe {

/// An in-order queue and the reused buffers for one chunk in flight: fill `input`, `submit`, `wait`.
/// Slots overlap each other. One thread uses a slot at a time, and destroying it waits for its chunk.
class Slot {
public:
    virtual ~Slot() = default;

    /// At least `bytes` for the next chunk. The contents stay unless the buffer has to grow.
    /// They may also be read while the chunk is in flight.
    std::span<std::byte> input(std::size_t bytes);
    /// Returns at once. `transform` must last until `wait` has returned.
    void submit(const Transform& transform, const Rows& rows);
    /// The result, valid until the next `submit`.
    std::span<std::byte> wait();

    // The steps that those are made of. The defaults suit a device that works in the host's memory.

    /// Input that is `spent` may be overwritten, which can spare a scratch buffer.
    enum class Input { kept, spent };
    /// Enqueues all launches. The buffers are distinct, and as large as `input_bytes` and `output_bytes` say.
    void enqueue(const Transform& transform, const Rows& rows, const Buffer& from, const Buffer& to,
                 Input input = Input::kept);

    enum class Use { device, transfers };
    /// A buffer for `transfers` has its `host` memory, which `upload` and `download` enqueue a copy of.
    virtual std::unique_ptr<Buffer> make_buffer(std::size_t bytes, Use use);
    virtual void upload(const Buffer&, std::size_t /*bytes*/) {}
    virtual void download(const Buffer&, std::size_t /*bytes*/) {}
    using Fill = std::function<void(std::span<std::byte>)>;
    /// Has `fill` write all of an idle buffer from `offset` on.
    virtual void write(const Buffer& to, std::size_t offset, const Fill& fill) {
        fill(to.host.subspan(offset));
    }

    /// Enqueues the fastest copy that the device can make of a whole number of `copy_unit`s.
    virtual void copy(const Buffer& from, const Buffer& to) = 0;
    static constexpr std::size_t copy_unit = 16 << 10;
    /// Starts what is enqueued, and returns at once.
    virtual void flush() = 0;
    /// Returns when all that was enqueued is done, flushed or not.
    virtual void finish() = 0;

protected:
    explicit Slot(const DeviceLimits& limits) : limits_(limits) {}

private:
    /// Enqueues `work.groups` work-groups of the plan's launch `index`.
    virtual void launch(const Transform& transform, std::size_t index, const Dispatch& work,
                        const Buffer& from, const Buffer& to) = 0;
    const Buffer& grow(std::unique_ptr<Buffer>& buffer, std::size_t bytes, Use use);

    const DeviceLimits limits_;
    std::unique_ptr<Buffer> input_;
    std::unique_ptr<Buffer> output_;
    std::array<std::unique_ptr<Buffer>, 2> scratch_;
    std::span<std::byte> result_;
};

}  // namespace fftpipe
