#include "signal/resample.hpp"

#include <soxr.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <mutex>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "io/limits.hpp"
#include "io/values/numbers.hpp"
#include "signal/signal_reader.hpp"

namespace fftpipe {
namespace {

using Soxr = std::unique_ptr<soxr, void (*)(soxr_t)>;

Soxr create_soxr(const SourceInfo& signal, double rate, Scalar scalar) {
    const double ratio = rate / *signal.array.rate;
    const std::uint64_t channels = signal.array.dimensions[1].size;
    if (!(ratio <= limits::resampling_ratio && ratio >= 1 / limits::resampling_ratio) ||
        channels > limits::resampled_channels) {
        throw UsageError(fmt::format(
            "{}: cannot resample {} channels from {} to {} Hz. The limits are {} channels and a factor of {}",
            signal.name, channels, *signal.array.rate, rate, limits::resampled_channels,
            limits::resampling_ratio));
    }
    const bool f64 = scalar == Scalar::f64;
    const soxr_datatype_t type = f64 ? SOXR_FLOAT64_I : SOXR_FLOAT32_I;
    const soxr_io_spec_t types = soxr_io_spec(type, type);
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, f64 ? SOXR_DOUBLE_PRECISION : 0);
    const auto parts = static_cast<unsigned>(channels * (signal.array.type.complex ? 2 : 1));
    soxr_error_t error = nullptr;
    // Designing the filter sets up tables that all resamplers share.
    static std::mutex creating;
    const std::lock_guard lock(creating);
    Soxr resampler(soxr_create(*signal.array.rate, rate, parts, &error, &types, &quality, nullptr),
                   soxr_delete);
    if (error != nullptr) throw Error(fmt::format("{}: cannot resample: {}", signal.name, error));
    return resampler;
}

class ResampledSource final : public CountedSource {
public:
    ResampledSource(std::shared_ptr<Source> signal, double rate, Scalar scalar)
        : CountedSource(signal->info()),
          ratio_(rate / *info().array.rate),
          soxr_(create_soxr(info(), rate, scalar)),
          signal_(std::move(signal), scalar) {
        SourceInfo& source = mutable_info();
        source.array.type.scalar = scalar;
        source.array.rate = rate;
        std::uint64_t& size = source.array.dimensions.front().size;
        if (size != unknown_size) size = resampled_length(size);
        if (source.size_hint) source.size_hint = resampled_length(*source.size_hint);
    }

private:
    std::uint64_t resampled_length(std::uint64_t samples) const {
        return static_cast<std::uint64_t>(
            std::ceil(static_cast<double>(std::min(samples, limits::values)) * ratio_));
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t step = info().array.step_bytes();
        std::size_t samples = 0;
        while (samples == 0 && !input_ended_) {
            // What the filter already holds goes out first, without waiting for more input.
            samples = convert(buffer);
            if (samples > 0 || !pending_.empty()) continue;
            const std::size_t room = buffer.size() / step;
            try {
                pending_ = signal_.read(static_cast<std::size_t>(static_cast<double>(room) / ratio_));
            } catch (const FormatChange&) {
                change_ = std::current_exception();
            }
            samples_in_ += pending_.size() / step;
            input_ended_ = pending_.empty();
        }
        if (input_ended_) samples = drain(buffer);
        if (samples == 0 && change_) std::rethrow_exception(change_);
        if (find_non_finite(buffer.first(samples * step), info().array.type.scalar))
            throw Error(
                message("{}: its values are too large to resample; use `precision` f64", info().name));
        return samples * step;
    }

    /// libsoxr rounds the length to nearest, and librosa pads that with a zero.
    std::size_t drain(std::span<std::byte> buffer) {
        const std::size_t step = info().array.step_bytes();
        const std::uint64_t length = std::max(resampled_length(samples_in_), steps_done());
        buffer = buffer.first(std::min<std::uint64_t>(buffer.size() / step, length - steps_done()) * step);
        if (const std::size_t samples = convert(buffer); samples > 0) return samples;
        std::ranges::fill(buffer, std::byte{0});
        return buffer.size() / step;
    }

    std::size_t convert(std::span<std::byte> buffer) {
        const std::size_t step = info().array.step_bytes();
        // A null input tells libsoxr of the end, so an empty one must point somewhere.
        const void* input = input_ended_ ? nullptr : pending_.empty() ? buffer.data() : pending_.data();
        std::size_t taken = 0;
        std::size_t given = 0;
        if (const soxr_error_t error = soxr_process(soxr_.get(), input, pending_.size() / step, &taken,
                                                    buffer.data(), buffer.size() / step, &given)) {
            throw Error(fmt::format("{}: cannot resample: {}", info().name, error));
        }
        pending_ = pending_.subspan(taken * step);
        return given;
    }

    double ratio_;
    Soxr soxr_;
    SignalReader signal_;
    std::span<const std::byte> pending_;
    std::uint64_t samples_in_ = 0;
    bool input_ended_ = false;
    std::exception_ptr change_;  ///< kept until the filter is empty
};

}  // namespace

std::unique_ptr<Source> resample(std::shared_ptr<Source> signal, double rate, Scalar scalar) {
    return std::make_unique<ResampledSource>(std::move(signal), rate, scalar);
}

}  // namespace fftpipe
