#include "batch/measured_entry.hpp"

#include <algorithm>

#include "signal/views.hpp"

namespace fftpipe::batch {
namespace {

/// Counts the time that passes through it.
class TimedSource final : public Source {
public:
    TimedSource(std::unique_ptr<Source> signal, std::optional<double>& seconds)
        : signal_(std::move(signal)), seconds_(seconds) {}

    const SourceInfo& info() const override { return signal_->info(); }
    std::uint64_t skip(std::uint64_t steps) override { return pass(signal_->skip(steps)); }

    std::size_t read(std::span<std::byte> buffer) override try {
        const std::size_t bytes = signal_->read(buffer);
        pass(bytes / info().array.step_bytes());
        return bytes;
    } catch (const FormatChange&) {
        earlier_parts_ = seconds_.value_or(0);
        samples_ = 0;
        throw;
    }

private:
    std::uint64_t pass(std::uint64_t samples) {
        samples_ += samples;
        seconds_ = earlier_parts_ + static_cast<double>(samples_) / info().array.rate.value_or(1);
        return samples;
    }

    const std::unique_ptr<Source> signal_;
    std::optional<double>& seconds_;
    double earlier_parts_ = 0;
    std::uint64_t samples_ = 0;
};

}  // namespace

std::unique_ptr<Source> MeasuredEntry::open(const InputOptions& options, Reporter& reporter) const {
    std::unique_ptr<Source> source = entry_.open(options, reporter);
    const ArrayInfo& array = source->info().array;
    measure_ = {array.rate, source->info().origin};
    if (!array.rate || !is_signal(array)) return source;
    const std::uint64_t samples = array.dimensions.front().size;
    if (samples == unknown_size) return std::make_unique<TimedSource>(std::move(source), measure_.seconds);
    measure_.seconds = static_cast<double>(samples) / *array.rate;
    return source;
}

std::optional<double> MeasuredEntry::seconds_in(const Selection& selection) const {
    const auto& [rate, origin, seconds] = measure_;
    if (!rate || !seconds) return std::nullopt;
    if (!selection.start && !selection.duration) return seconds;
    const std::uint64_t all = nearest_sample(*seconds, *rate);
    const std::uint64_t rest =
        all - std::min(all, nearest_sample(selection.start.value_or(origin) - origin, *rate));
    return static_cast<double>(selection.duration ? std::min(rest, nearest_sample(*selection.duration, *rate))
                                                  : rest) /
           *rate;
}

}  // namespace fftpipe::batch
