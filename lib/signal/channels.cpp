#include "signal/channels.hpp"

#include <mutex>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "io/counted_source.hpp"
#include "io/values/numbers.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

/// That channel, or else the mean of all.
SourceInfo with_one_channel(SourceInfo signal, Scalar scalar, std::optional<std::size_t> channel = {}) {
    const bool has_heading = channel && *channel < signal.headings.size();
    signal.headings = has_heading ? std::vector{signal.headings[*channel]} : std::vector<ChannelHeading>();
    signal.array.type.scalar = scalar;
    signal.array.dimensions[1].size = 1;
    signal.array.numpy_order = {0};
    return signal;
}

class PickedChannel final : public CountedSource {
public:
    PickedChannel(std::shared_ptr<Source> signal, std::size_t channel)
        : CountedSource(with_one_channel(signal->info(), signal->info().array.type.scalar, channel)),
          signal_(std::move(signal)),
          step_(signal_->info().array.step_bytes()),
          channel_(channel) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t value = info().array.type.bytes();
        const auto values = read_some(*signal_, stored_, buffer.size() / value);
        const std::size_t samples = values.size() / step_;
        copy_strided({{samples, step_, value}}, value, values.data() + channel_ * value, buffer.data());
        return samples * value;
    }

    const std::shared_ptr<Source> signal_;
    const std::size_t step_;
    const std::size_t channel_;
    Scratch stored_;
};

/// A value has `parts` numbers: 2 if it is complex.
template <typename Real>
void average_channels(const Real* numbers, std::size_t channels, std::size_t parts, std::span<Real> means) {
    if (channels == 2 && parts == 1) {
        // Stereo is nearly all of it, and this form vectorises.
        for (std::size_t i = 0; i < means.size(); ++i) means[i] = numbers[2 * i] / 2 + numbers[2 * i + 1] / 2;
        return;
    }
    for (std::size_t first = 0; first < means.size(); first += parts) {
        for (std::size_t part = 0; part < parts; ++part) {
            double sum = 0;
            for (std::size_t channel = 0; channel < channels; ++channel)
                sum += numbers[first * channels + channel * parts + part];
            means[first + part] = static_cast<Real>(sum / static_cast<double>(channels));
        }
    }
}

/// Compares the power of the mean with that of the channels, on so few samples that it costs no time.
class CancellationMeter {
public:
    /// `first` counts the samples before these. Threads may call it at once.
    template <typename Real>
    void measure(const Real* numbers, std::size_t channels, std::size_t parts, std::span<Real> means,
                 std::uint64_t first) {
        constexpr std::uint64_t stride = 61;
        constexpr std::uint64_t dense = 17 * stride;  // a short signal is measured whole
        double of_channels = 0;
        double of_means = 0;
        for (std::uint64_t at = first < dense ? first : round_up(first, stride);
             at < first + means.size() / parts;) {
            const std::uint64_t weight = at < dense ? 1 : stride;
            const auto power = [&](const Real* values, std::size_t count) {
                const Real* start = values + (at - first) * count;
                return static_cast<double>(weight) * std::inner_product(start, start + count, start, 0.0);
            };
            of_channels += power(numbers, channels * parts);
            of_means += power(means.data(), parts);
            at += weight;
        }
        const std::lock_guard lock(mutex_);
        channel_power_ += of_channels;
        sum_power_ += of_means * static_cast<double>(channels * channels);
    }

    /// The sum of unrelated channels has the power of them all.
    bool cancels() const { return sum_power_ < channel_power_ / 10; }

private:
    std::mutex mutex_;
    double channel_power_ = 0;
    double sum_power_ = 0;
};

class ChannelMean final : public CountedSource {
public:
    ChannelMean(std::shared_ptr<Source> signal, Scalar scalar, Reporter& reporter)
        : CountedSource(with_one_channel(signal->info(), scalar)),
          signal_(std::move(signal)),
          stored_type_(signal_->info().array.type),
          channels_(signal_->info().array.dimensions[1].size),
          reporter_(reporter) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const SampleType type = info().array.type;
        const auto values = read_some(*signal_, stored_, buffer.size() / type.bytes());
        const std::size_t samples = values.size() / channels_ / stored_type_.bytes();
        // A quarter of a block, once converted, stays in the first-level cache.
        for_each_block(samples, 4 * channels_ * type.bytes(), [&](std::uint64_t first, std::uint64_t end) {
            if (type.scalar == Scalar::f64) return average<double>(first, end, buffer.data());
            average<float>(first, end, buffer.data());
        });
        if (samples == 0 && meter_.cancels()) {
            reporter_.warning(info().name +
                              spelled(": its channels cancel each other, so their mean is nearly "
                                      "silent. To take one, give `channel` 1"));
        }
        return samples * type.bytes();
    }

    template <typename Real>
    void average(std::uint64_t first, std::uint64_t end, std::byte* to) {
        const std::size_t parts = stored_type_.complex ? 2 : 1;
        const std::size_t step = channels_ * stored_type_.bytes();
        thread_local Scratch converted;
        const auto* const numbers =
            reinterpret_cast<const Real*>(numbers_as({stored_.data() + first * step, (end - first) * step},
                                                     stored_type_.scalar, info().array.type.scalar, converted)
                                              .data());
        const std::span means(reinterpret_cast<Real*>(to) + first * parts, (end - first) * parts);
        average_channels(numbers, channels_, parts, means);
        meter_.measure(numbers, channels_, parts, means, steps_done() + first);
    }

    const std::shared_ptr<Source> signal_;
    const SampleType stored_type_;
    const std::size_t channels_;
    Scratch stored_;
    CancellationMeter meter_;
    Reporter& reporter_;
};

}  // namespace

std::unique_ptr<Source> pick_channel(std::shared_ptr<Source> signal, std::size_t channel) {
    return std::make_unique<PickedChannel>(std::move(signal), channel);
}

std::unique_ptr<Source> mean_of_channels(std::shared_ptr<Source> signal, Scalar scalar, Reporter& reporter) {
    return std::make_unique<ChannelMean>(std::move(signal), scalar, reporter);
}

}  // namespace fftpipe
