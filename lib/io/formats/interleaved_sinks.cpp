#include "io/formats/interleaved_sinks.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "io/formats/audio/audio_writer.hpp"
#include "io/values/numbers.hpp"
#include "io/values/reordering_writer.hpp"

namespace fftpipe {
namespace {

/// The dimensions in their own order, except that those with one of `roles` come last.
std::vector<std::size_t> order_ending_in(const ArrayInfo& array, const std::vector<Role>& roles) {
    std::vector<std::size_t> order(array.dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](std::size_t index) {
        return std::count(roles.begin(), roles.end(), array.dimensions[index].role) == 0;
    });
    return order;
}

std::vector<std::size_t> raw_order(const ArrayInfo& array) {
    const bool interleaved =
        array.find(Role::sample) && !(array.type.complex && array.layout == Layout::block);
    return order_ending_in(array, interleaved ? std::vector{Role::channel} : std::vector<Role>());
}

class RawSink final : public Sink {
public:
    RawSink(OutputFile file, const ArrayInfo& array)
        : file_(std::move(file)),
          writer_(array, raw_order(array), [this](auto bytes) { file_.write(bytes); }) {}

    void write(std::span<const std::byte> values) override { writer_.write(values); }

    void finish(const ArrayInfo& whole) override {
        writer_.finish(whole);
        file_.commit();
    }

private:
    OutputFile file_;
    ReorderingWriter writer_;
};

/// The rows of a bare array are channels too.
std::uint64_t audio_channels(const ArrayInfo& array) {
    std::uint64_t channels = 1;
    for (const auto& [role, size, grid] : array.dimensions) {
        if (role != Role::channel && role != Role::other) continue;
        if (size == unknown_size) return size;
        channels *= size;
    }
    return channels;
}

AudioEncoding audio_encoding(const ArrayInfo& array, bool flac, std::optional<int> bits,
                             const std::string& name) {
    if (!array.find(Role::sample))
        throw UsageError(name + ": audio cannot hold spectra. Write a .npy or .csv file");
    if (array.type.complex)
        throw UsageError(name +
                         spelled(": audio cannot hold a complex signal. Write a .npy or .sigmf-meta file, or "
                                 "give ifft `real`"));
    if (!array.rate) throw UsageError(name + spelled(": audio needs a sample rate. State it with `rate` HZ"));
    const std::uint64_t channels = audio_channels(array);
    const std::uint64_t most_channels = flac ? 8 : 1024;
    const double highest_rate = flac ? 655350 : 0x7fffffff;
    const double rate = std::round(*array.rate);
    if (channels > most_channels || rate < 1 || rate > highest_rate) {
        throw UsageError(fmt::format(
            "{}: the format holds up to {} channels at 1 to {} Hz, not {} at {} Hz. Write a .npy file", name,
            most_channels, highest_rate, channels, *array.rate));
    }
    return {static_cast<std::uint32_t>(rate), static_cast<std::uint32_t>(channels),
            bits.value_or(flac ? 24 : 32)};
}

/// To the high `bits` of each integer. Returns how many samples were clipped.
std::uint32_t quantize(std::span<const float> samples, int bits, std::int32_t* integers) {
    const double scale = 1 << (bits - 1);
    // Adding 1.5 * 2^52 rounds to the nearest integer, in a way that vectorises on every processor.
    constexpr double rounder = 0x1.8p52;
    std::uint32_t clipped = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double level = samples[i] * scale + rounder - rounder;
        clipped += std::abs(level) > scale;  // +1.0 is a step above the top, but is not clipping
        integers[i] = static_cast<std::int32_t>(std::min(scale - 1, std::max(-scale, level))) << (32 - bits);
    }
    return clipped;
}

class AudioSink final : public Sink {
public:
    AudioSink(OutputFile file, bool flac, std::optional<int> bits, const ArrayInfo& array, Reporter& reporter)
        : file_(std::move(file)),
          encoding_(audio_encoding(array, flac, bits, file_.name())),
          scalar_(array.type.scalar),
          reporter_(reporter),
          writer_(array, order_ending_in(array, {Role::channel, Role::other}),
                  [this](auto samples) { encode(samples); }) {
        if (std::abs(encoding_.rate / *array.rate - 1) > 1e-6) {
            reporter.warning(fmt::format("{}: the rate of {} Hz is stored as {} Hz", file_.name(),
                                         *array.rate, encoding_.rate));
        }
        const bool known = array.dimensions.front().size != unknown_size;
        const std::uint64_t length = known ? product(array.sizes()) / encoding_.channels : unknown_size;
        container_ = flac ? open_flac_writer(file_, encoding_) : open_wav_writer(file_, encoding_, length);
    }

    void write(std::span<const std::byte> values) override { writer_.write(values); }

    void finish(const ArrayInfo& whole) override {
        writer_.finish(whole);
        container_->finish();
        file_.commit();
        if (clipped_ == 0) return;
        reporter_.warning(
            message("{}: {} sample{} clipped. A WAV file without `bits` keeps values above full scale",
                    file_.name(), clipped_.load(), clipped_ == 1 ? " was" : "s were"));
    }

private:
    void encode(std::span<const std::byte> samples) {
        if (encoding_.bits == 32 && scalar_ == Scalar::f32) return container_->write(samples);
        const std::size_t step = encoding_.channels * size_of(scalar_);
        const std::size_t piece = items_at_once(step) * step;
        for (std::size_t start = 0; start < samples.size(); start += piece) {
            const auto floats = numbers_as(samples.subspan(start, std::min(piece, samples.size() - start)),
                                           scalar_, Scalar::f32, floats_);
            container_->write(encoding_.bits == 32 ? floats : quantized(floats));
        }
    }

    std::span<const std::byte> quantized(std::span<const std::byte> floats) {
        const auto* const samples = reinterpret_cast<const float*>(floats.data());
        const std::span<std::int32_t> integers =
            integers_.take_as<std::int32_t>(floats.size() / sizeof(float));
        for_each_block(integers.size(), sizeof(float), [&](std::uint64_t first, std::uint64_t end) {
            clipped_ += quantize({samples + first, samples + end}, encoding_.bits, &integers[first]);
        });
        return std::as_bytes(integers);
    }

    OutputFile file_;
    AudioEncoding encoding_;
    Scalar scalar_;
    Reporter& reporter_;
    ReorderingWriter writer_;
    std::unique_ptr<AudioWriter> container_;
    Scratch floats_;
    Scratch integers_;
    std::atomic<std::uint64_t> clipped_ = 0;
};

}  // namespace

std::unique_ptr<Sink> open_raw_sink(OutputFile file, const ArrayInfo& array) {
    return std::make_unique<RawSink>(std::move(file), array);
}

std::vector<std::uint64_t> raw_shape(const ArrayInfo& array) {
    std::vector<std::uint64_t> shape;
    for (const std::size_t index : raw_order(array)) {
        if (array.in_shape(index)) shape.push_back(array.dimensions[index].size);
    }
    return shape;
}

std::unique_ptr<Sink> open_audio_sink(OutputFile file, OutputFormat format, std::optional<int> bits,
                                      const ArrayInfo& array, Reporter& reporter) {
    return std::make_unique<AudioSink>(std::move(file), format == OutputFormat::flac, bits, array, reporter);
}

}  // namespace fftpipe
