#include "signal/adapters.hpp"

#include <algorithm>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/spool.hpp"
#include "io/counted_source.hpp"
#include "io/redescribed_source.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

/// Keeps an endless pipe from filling the disk. No device holds a longer transform.
constexpr std::uint64_t most_spooled_values = std::uint64_t{1} << 31;

class ConvertedSource final : public CountedSource {
public:
    ConvertedSource(std::shared_ptr<Source> source, Scalar scalar)
        : CountedSource(source->info()),
          source_(std::move(source)),
          format_(format_of(info().array.type.scalar)) {
        ArrayInfo& array = mutable_info().array;
        if (array.type.scalar == Scalar::u8) format_.offset = array.zero;
        array.type.scalar = scalar;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const Scalar scalar = info().array.type.scalar;
        const auto values = read_some(*source_, stored_, buffer.size() / info().array.step_bytes());
        convert_numbers(values, format_, buffer.data(), scalar);
        if (values.empty()) mutable_info().array.take_signal_length(source_->info().array);
        return values.size() / format_.bytes * size_of(scalar);
    }

    const std::shared_ptr<Source> source_;
    NumberFormat format_;
    Scratch stored_;
};

/// Reads up to `steps` steps into a spool at once, and gives them out before the rest.
class ReplayedSource final : public CountedSource {
public:
    ReplayedSource(std::unique_ptr<Source> source, std::uint64_t steps)
        : CountedSource(source->info()), source_(std::move(source)), step_(info().array.step_bytes()) {
        Scratch piece;
        while (steps_kept() < steps) {
            const auto values = read_some(*source_, piece, steps - steps_kept());
            if (values.empty()) {
                mutable_info().array.dimensions.front().size = steps_kept();
                mutable_info().array.take_signal_length(source_->info().array);
                break;
            }
            kept_.append(values);
        }
    }

private:
    std::uint64_t steps_kept() const { return kept_.size() / step_; }

    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() >= steps_kept()) return source_->read(buffer);
        const std::size_t bytes = std::min(buffer.size(), (steps_kept() - steps_done()) * step_);
        kept_.read_at(steps_done() * step_, buffer.first(bytes));
        return bytes;
    }

    const std::unique_ptr<Source> source_;
    const std::size_t step_;
    Spool kept_;
};

class StepRange final : public CountedSource {
public:
    /// With `is_whole`, the source is known to have all of those steps.
    StepRange(std::unique_ptr<Source> source, std::uint64_t first, std::uint64_t most, bool is_whole)
        : CountedSource(source->info()), source_(std::move(source)), to_drop_(first), most_(most) {
        const auto cut = [&](std::uint64_t steps) { return std::min(steps - std::min(steps, first), most); };
        SourceInfo& part = mutable_info();
        part = resized(part, cut);
        if (is_whole) part.array.dimensions.front().size = most;
        if (part.array.rate) part.origin += static_cast<double>(first) / *part.array.rate;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t step = info().array.step_bytes();
        const auto read_up_to = [&](std::uint64_t steps) -> std::size_t {
            return steps == 0 ? 0 : source_->read(at_most(buffer, steps, step));
        };
        while (const std::size_t dropped = read_up_to(to_drop_)) to_drop_ -= dropped / step;
        return read_up_to(most_ - steps_done());
    }

    const std::unique_ptr<Source> source_;
    std::uint64_t to_drop_;
    const std::uint64_t most_;
};

std::uint64_t steps_in(const Source& source) {
    return source.info().array.dimensions.front().size;
}

}  // namespace

std::unique_ptr<Source> converted(std::shared_ptr<Source> source, Scalar scalar) {
    return std::make_unique<ConvertedSource>(std::move(source), scalar);
}

std::unique_ptr<Source> as_floats(std::unique_ptr<Source> source, bool f64) {
    const Scalar given = source->info().array.type.scalar;
    const Scalar wanted = f64 || given == Scalar::f64 ? Scalar::f64 : Scalar::f32;
    return given == wanted ? std::move(source) : converted(std::move(source), wanted);
}

std::unique_ptr<Source> as_plain_signal(std::unique_ptr<Source> source, std::optional<double> rate) {
    return redescribed(std::move(source), [rate](SourceInfo& signal) {
        ArrayInfo& array = signal.array;
        array = {array.type, array.layout, array.dimensions, array.numpy_order, rate};
    });
}

std::uint64_t look_ahead(std::unique_ptr<Source>& source, std::uint64_t most) {
    if (steps_in(*source) == unknown_size) source = std::make_unique<ReplayedSource>(std::move(source), most);
    return std::min(steps_in(*source), most);
}

std::unique_ptr<Source> with_known_length(std::unique_ptr<Source> source, std::uint64_t most) {
    if (steps_in(*source) == unknown_size) {
        const ArrayInfo& array = source->info().array;
        const std::uint64_t room = most_spooled_values / (array.step_bytes() / array.type.bytes());
        if (look_ahead(source, std::min(most, room + 1)) > room) {
            throw Error(message("{}: over {} values are too many for one transform; cut them with `n`",
                                source->info().name, most_spooled_values));
        }
    }
    if (steps_in(*source) <= most) return source;
    return std::make_unique<StepRange>(std::move(source), 0, most, true);
}

std::unique_ptr<Source> steps_of(std::unique_ptr<Source> source, std::uint64_t first, std::uint64_t most) {
    return std::make_unique<StepRange>(std::move(source), first, most, false);
}

}  // namespace fftpipe
