#include "io/values/packed_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "io/counted_source.hpp"

namespace fftpipe {
namespace {

/// Small enough to stay in the cache between reading and converting.
constexpr std::size_t conversion_bytes = 128 << 10;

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
        if (array.step_bytes() == 0 || size == 0) input_.fail("there are no samples in it");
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
        if (bytes == 0 && steps_done() > 0) report_early_end();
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
        if (declared_steps_ != unknown_size) {
            reporter_.warning(fmt::format("{}: the input ends early, after {} of {} rows", input_.name(),
                                          steps_done(), declared_steps_));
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

std::size_t read_numbers(ByteInput& input, const NumberFormat& format, std::span<std::byte> buffer,
                         Scalar scalar, std::size_t step) {
    if (format == format_of(scalar)) return input.read_steps(buffer, step);
    const std::size_t stored_step = step / size_of(scalar) * format.bytes;
    const std::size_t steps_a_block = std::max<std::size_t>(1, conversion_bytes / stored_step);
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
