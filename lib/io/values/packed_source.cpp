#include "io/values/packed_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <mutex>

#include "core/thread_pool.hpp"
#include "io/counted_source.hpp"

namespace fftpipe {
namespace {

class PackedSource final : public CountedSource {
public:
    PackedSource(ByteInput input, SourceInfo description, const NumberFormat& format, Reporter& reporter,
                 Interruptions interruptions)
        : CountedSource(std::move(description)),
          input_(std::move(input)),
          format_(format),
          reporter_(reporter),
          interruptions_(std::move(interruptions)) {
        ArrayInfo& array = mutable_info().array;
        std::uint64_t& size = array.dimensions.front().size;
        declared_steps_ = size;
        // 8-bit samples pass as they are stored, and the device subtracts their zero.
        if (size_of(array.type.scalar) == 1) format_ = format_of(array.type.scalar);
        if (size == 0) input_.fail("there are no samples in it");
        if (const auto bytes = input_.remaining()) {
            size = std::min(size, steps_within(*bytes));
            if (size == 0) input_.fail("there are no samples in it");
        }
        if (size != unknown_size) mutable_info().size_hint = size;
        // A pipe may yet end early.
        if (!input_.size()) size = unknown_size;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t step = info().array.step_bytes();
        const std::uint64_t steps = std::min<std::uint64_t>(
            {buffer.size() / step, declared_steps_ - steps_done(), begin_run(steps_done())});
        if (steps == 0) return 0;
        const std::size_t bytes =
            read_numbers(input_, format_, buffer.first(steps * step), info().array.type.scalar, step);
        if (format_.kind == NumberKind::floating) require_finite(buffer.first(bytes));
        if (bytes == 0 && steps_done() > 0 && !input_.is_interrupted()) report_early_end();
        return bytes;
    }

    std::uint64_t pass_over(std::uint64_t steps) override {
        if (!input_.size()) return 0;
        steps = std::min(steps, info().array.dimensions.front().size - steps_done());
        for (std::uint64_t done = 0; done < steps;) {
            const std::uint64_t run = std::min(steps - done, begin_run(steps_done() + done));
            input_.skip(run * stored_step_bytes());
            done += run;
        }
        return steps;
    }

    /// Passes over what precedes step `first`, and returns the steps up to the next interruption.
    std::uint64_t begin_run(std::uint64_t first) {
        if (const auto passed = interruptions_.extract(first)) input_.skip(passed.mapped());
        return interruptions_.empty() ? unknown_size : interruptions_.begin()->first - first;
    }

    std::uint64_t steps_within(std::uint64_t bytes) const {
        for (const auto& [step, length] : interruptions_) {
            if (step > bytes / stored_step_bytes()) break;
            bytes -= std::min(length, bytes - step * stored_step_bytes());
        }
        return bytes / stored_step_bytes();
    }

    std::uint64_t stored_step_bytes() const {
        return info().array.step_bytes() / size_of(info().array.type.scalar) * format_.bytes;
    }

    void report_early_end() {
        // A file states its length by its size, and may have shrunk since.
        const std::uint64_t due =
            declared_steps_ != unknown_size ? declared_steps_ : info().array.dimensions.front().size;
        if (due != unknown_size && steps_done() < due) {
            reporter_.warning(fmt::format("{}: the input ends early, after {} of {} rows", input_.name(),
                                          steps_done(), due));
        } else if (const std::uint64_t surplus = input_.skip_rest(); surplus > 0) {
            reporter_.warning(fmt::format("{}: the input ends within a sample, whose {} bytes were left out",
                                          input_.name(), surplus));
        }
    }

    ByteInput input_;
    NumberFormat format_;
    Reporter& reporter_;
    Interruptions interruptions_;  ///< those still ahead
    std::uint64_t declared_steps_;
};

}  // namespace

std::size_t read_numbers_at(const ByteInput& input, std::uint64_t offset, const NumberFormat& format,
                            std::span<std::byte> buffer, Scalar scalar) {
    const bool as_stored = format == format_of(scalar);
    const std::size_t count = buffer.size() / size_of(scalar);
    std::mutex mutex;
    std::size_t present = count;
    for_each_block(count, format.bytes, [&](std::uint64_t first, std::uint64_t end) {
        thread_local Scratch staging;
        std::byte* const to = buffer.data() + first * size_of(scalar);
        const std::size_t bytes = (end - first) * format.bytes;
        const std::span<std::byte> stored = as_stored ? std::span(to, bytes) : staging.take(bytes);
        const std::size_t got = input.read_at(offset + first * format.bytes, stored);
        if (!as_stored) convert_numbers(stored.first(got), format, to, scalar);
        if (got == bytes) return;
        const std::lock_guard lock(mutex);
        present = std::min<std::size_t>(present, first + got / format.bytes);
    });
    return present * size_of(scalar);
}

std::size_t read_numbers(ByteInput& input, const NumberFormat& format, std::span<std::byte> buffer,
                         Scalar scalar, std::size_t step) {
    const std::size_t stored_step = step / size_of(scalar) * format.bytes;
    const std::size_t in_file = std::min(buffer.size() / step, input.remaining().value_or(0) / stored_step);
    if (in_file * stored_step >= 2 * bytes_worth_a_thread) {
        const std::size_t steps =
            read_numbers_at(input, input.position(), format, buffer.first(in_file * step), scalar) / step;
        input.skip(steps * stored_step);
        return steps * step;
    }
    if (format == format_of(scalar)) return input.read_steps(buffer, step);
    const std::size_t steps_a_block = std::max<std::size_t>(1, cache_block_bytes / stored_step);
    std::size_t done = 0;
    Patience patience;
    while (done + step <= buffer.size() && (done == 0 || input.await(stored_step, patience))) {
        const std::size_t room = std::min(steps_a_block, (buffer.size() - done) / step);
        const std::string_view stored = input.peek_at_least(input.size() ? room * stored_step : stored_step);
        const std::size_t steps = std::min(room, stored.size() / stored_step);
        if (steps == 0) break;
        convert_numbers(std::as_bytes(std::span(stored).first(steps * stored_step)), format,
                        buffer.data() + done, scalar);
        input.skip(steps * stored_step);
        done += steps * step;
    }
    return done;
}

std::unique_ptr<Source> open_packed(ByteInput input, SourceInfo info, const NumberFormat& format,
                                    Reporter& reporter, Interruptions interruptions) {
    return std::make_unique<PackedSource>(std::move(input), std::move(info), format, reporter,
                                          std::move(interruptions));
}

}  // namespace fftpipe
