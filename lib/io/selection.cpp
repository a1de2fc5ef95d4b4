#include "io/selection.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "io/limits.hpp"
#include "io/resample.hpp"
#include "io/signal_reader.hpp"

namespace fftpipe {
namespace {

double require_rate(const SourceInfo& signal, std::string_view options) {
    if (!signal.array.rate)
        throw UsageError(fmt::format("{}: its rate is not known, so {} cannot apply. State it with --rate",
                                     signal.name, options));
    return *signal.array.rate;
}

class CutSource final : public CountedSource {
public:
    CutSource(std::unique_ptr<Source> signal, const Selection& selection, Reporter& reporter)
        : CountedSource(signal->info()),
          signal_(std::move(signal)),
          rate_(require_rate(info(), "--start and --duration")),
          first_(samples_in(selection.start)),
          count_(selection.duration ? samples_in(*selection.duration) : unknown_size),
          reporter_(reporter) {
        if (!(selection.start >= 0) || count_ == 0) {
            throw UsageError(info().name +
                             ": --start may not be negative, and --duration must span a sample or more");
        }
        const auto cut = [&](std::uint64_t size) { return std::min(count_, size - std::min(size, first_)); };
        SourceInfo& source = mutable_info();
        std::uint64_t& size = source.array.dimensions.front().size;
        if (size <= first_) refuse_start(size);
        if (size != unknown_size) size = cut(size);
        if (source.size_hint) source.size_hint = cut(*source.size_hint);
    }

private:
    std::uint64_t samples_in(double seconds) const {
        return seconds > 0 ? std::llround(std::min(seconds * rate_, static_cast<double>(limits::values))) : 0;
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() == count_) return 0;
        // Seeking is not exact in every codec, so what cannot be skipped is decoded and dropped.
        std::uint64_t dropped = steps_done() == 0 ? signal_->skip(first_) : first_;
        while (dropped < first_) {
            const std::size_t bytes = read_up_to(buffer, first_ - dropped);
            if (bytes == 0) refuse_start(dropped);
            dropped += bytes / info().array.step_bytes();
        }
        const std::size_t bytes = read_up_to(buffer, count_ - steps_done());
        if (bytes == 0 && steps_done() == 0) refuse_start(first_);
        if (bytes == 0 && count_ != unknown_size) {
            reporter_.note(fmt::format("{}: it ends after {:.6g} s of the --duration", info().name,
                                       static_cast<double>(steps_done()) / rate_));
        }
        return bytes;
    }

    std::size_t read_up_to(std::span<std::byte> buffer, std::uint64_t samples) {
        const std::size_t step = info().array.step_bytes();
        return signal_->read(buffer.first(std::min<std::uint64_t>(buffer.size() / step, samples) * step));
    }

    [[noreturn]] void refuse_start(std::uint64_t length) const {
        throw Error(fmt::format("{}: it is {:.6g} s long, so --start leaves nothing of it", info().name,
                                static_cast<double>(length) / rate_));
    }

    std::unique_ptr<Source> signal_;
    double rate_;
    std::uint64_t first_;
    std::uint64_t count_;
    Reporter& reporter_;
};

template <std::size_t ValueBytes>
void copy_channel(std::span<const std::byte> from, std::size_t channels, std::size_t channel, std::byte* to) {
    for (std::size_t i = 0; i < from.size() / (channels * ValueBytes); ++i) {
        std::memcpy(to + i * ValueBytes, &from[(i * channels + channel) * ValueBytes], ValueBytes);
    }
}

/// A value has `parts` numbers: 2 if it is complex.
template <typename Real>
void average_channels(std::span<const std::byte> from, std::size_t channels, std::size_t parts,
                      std::byte* to) {
    const auto* numbers = reinterpret_cast<const Real*>(from.data());
    auto* means = reinterpret_cast<Real*>(to);
    const std::size_t count = from.size() / sizeof(Real) / channels;
    if (channels == 2 && parts == 1) {
        // Stereo is nearly all of it, and this form vectorises.
        for (std::size_t i = 0; i < count; ++i) means[i] = numbers[2 * i] / 2 + numbers[2 * i + 1] / 2;
        return;
    }
    for (std::size_t first = 0; first < count; first += parts) {
        for (std::size_t part = 0; part < parts; ++part) {
            double sum = 0;
            for (std::size_t channel = 0; channel < channels; ++channel)
                sum += numbers[first * channels + channel * parts + part];
            means[first + part] = static_cast<Real>(sum / static_cast<double>(channels));
        }
    }
}

/// One channel, counted from 0, or else the mean of all.
class OneChannelSource final : public CountedSource {
public:
    OneChannelSource(std::unique_ptr<Source> signal, std::optional<std::size_t> channel, Scalar scalar)
        : CountedSource(signal->info()),
          channels_(info().array.dimensions[1].size),
          channel_(channel),
          signal_(std::move(signal), scalar) {
        ArrayInfo& array = mutable_info().array;
        array.type.scalar = scalar;
        array.dimensions[1].size = 1;
        array.numpy_order = {0};
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const SampleType type = info().array.type;
        const std::span<const std::byte> values = signal_.read(buffer.size() / type.bytes());
        if (channel_) {
            const auto copy = type.bytes() == 2   ? copy_channel<2>
                              : type.bytes() == 4 ? copy_channel<4>
                              : type.bytes() == 8 ? copy_channel<8>
                                                  : copy_channel<16>;
            copy(values, channels_, *channel_, buffer.data());
        } else {
            const auto average =
                type.scalar == Scalar::f64 ? average_channels<double> : average_channels<float>;
            average(values, channels_, type.complex ? 2 : 1, buffer.data());
        }
        return values.size() / channels_;
    }

    std::size_t channels_;
    std::optional<std::size_t> channel_;
    SignalReader signal_;
};

}  // namespace

std::unique_ptr<Source> select_signal(std::unique_ptr<Source> signal, const Selection& selection,
                                      Reporter& reporter) {
    const bool cuts = selection.start != 0 || selection.duration;
    if (!cuts && !selection.channel && !selection.mono && !selection.rate) return signal;
    const SourceInfo source = signal->info();
    const ArrayInfo& array = source.array;
    if (array.dimensions.size() != 2 || array.dimensions.front().role != Role::sample ||
        array.layout == Layout::block) {
        throw UsageError(source.name +
                         ": --start, --duration, --channel, --mono and --resample need a signal, and this "
                         "holds rows or spectra");
    }
    const std::uint64_t channels = array.dimensions[1].size;
    if (selection.channel && (*selection.channel == 0 || *selection.channel > channels)) {
        throw UsageError(fmt::format("{}: there is no channel {}. Give --channel a number from 1 to {}",
                                     source.name, *selection.channel, channels));
    }
    const Scalar computed = selection.f64 || array.type.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;

    if (cuts) signal = std::make_unique<CutSource>(std::move(signal), selection, reporter);
    if (channels > 1 && selection.channel) {
        signal =
            std::make_unique<OneChannelSource>(std::move(signal), *selection.channel - 1, array.type.scalar);
    } else if (channels > 1 && selection.mono) {
        signal = std::make_unique<OneChannelSource>(std::move(signal), std::nullopt, computed);
    }
    if (selection.rate && *selection.rate != require_rate(source, "resampling")) {
        signal = resample(std::move(signal), *selection.rate, computed);
    }
    return signal;
}

}  // namespace fftpipe
