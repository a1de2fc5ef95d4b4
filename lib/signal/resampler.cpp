#include "signal/resampler.hpp"

#include <soxr.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <shared_mutex>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/thread_pool.hpp"
#include "fftpipe/error.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

/// At the lower rate. The filter reaches about 100 samples.
constexpr std::uint64_t margin_samples = 256;
/// At the higher rate.
constexpr std::uint64_t least_segment_samples = 1 << 17;
/// With more phases libsoxr may interpolate between them, by a clock that a fresh start would not match.
constexpr std::uint64_t most_phases = 1024;
constexpr std::uint64_t longest_margin = 1 << 16;

soxr_t create_soxr(const RateChange& change, bool first) {
    const bool f64 = change.scalar == Scalar::f64;
    const soxr_datatype_t type = f64 ? SOXR_FLOAT64_I : SOXR_FLOAT32_I;
    const soxr_io_spec_t types = soxr_io_spec(type, type);
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, f64 ? SOXR_DOUBLE_PRECISION : 0);
    // Designing a filter for the first time may grow tables that all resamplers share.
    static std::shared_mutex tables;
    const auto writing = first ? std::unique_lock(tables) : std::unique_lock<std::shared_mutex>();
    const auto reading = first ? std::shared_lock<std::shared_mutex>() : std::shared_lock(tables);
    soxr_error_t error = nullptr;
    soxr* const made = soxr_create(change.old_rate, change.new_rate, static_cast<unsigned>(change.numbers),
                                   &error, &types, &quality, nullptr);
    if (error != nullptr) throw Error(fmt::format("{}: cannot resample: {}", change.name, error));
    return made;
}

}  // namespace

RateChange::RateChange(const SourceInfo& signal, double rate, Scalar computed)
    : name(signal.name),
      old_rate(signal.array.rate.value_or(1)),
      new_rate(rate),
      stored(signal.array.type.scalar),
      scalar(computed),
      numbers(signal.array.step_bytes() / size_of(stored)) {
    const std::uint64_t channels = signal.array.dimensions[1].size;
    if (!(ratio() <= limits::resampling_ratio && ratio() >= 1 / limits::resampling_ratio) ||
        channels > limits::resampled_channels) {
        throw UsageError(fmt::format(
            "{}: cannot resample {} channels from {} to {} Hz. The limits are {} channels and a factor of {}",
            name, channels, old_rate, rate, limits::resampled_channels, limits::resampling_ratio));
    }
    const auto is_whole = [](double hertz) { return hertz == std::trunc(hertz) && hertz < 1e15; };
    if (!is_whole(old_rate) || !is_whole(rate)) return;
    // In a period, both rates have a whole number of samples.
    const std::uint64_t periods_a_second = std::gcd(std::llround(old_rate), std::llround(rate));
    const std::uint64_t in = std::llround(old_rate) / periods_a_second;
    const std::uint64_t out = std::llround(rate) / periods_a_second;
    const std::uint64_t margin_periods = ceil_div(margin_samples, std::min(in, out));
    if (out > most_phases || margin_periods * std::max(in, out) > longest_margin) return;
    const std::uint64_t periods = std::max(least_segment_samples / std::max(in, out), 32 * margin_periods);
    inputs = periods * in;
    outputs = periods * out;
    margin = margin_periods * in;
    output_margin = margin_periods * out;
}

SegmentResampler::SegmentResampler(const RateChange& change, std::uint64_t segment)
    : change_(change),
      soxr_(create_soxr(change, segment == 0), soxr_delete),
      next_input_(change.input_start(segment)),
      input_end_(change.input_end(segment)),
      lead_in_(segment == 0 ? 0 : change.output_margin) {}

std::size_t SegmentResampler::convert(const HeldInput& input, std::span<std::byte> output) {
    const std::size_t bytes = change_.output_step();
    std::size_t done = 0;
    while (done * bytes < output.size()) {
        // The output's own memory takes the lead-in.
        std::span<std::byte> room = output.subspan(done * bytes);
        if (lead_in_ > 0) room = room.first(std::min<std::uint64_t>(room.size(), lead_in_ * bytes));
        const bool has_input = next_input_ < std::min(input.end, input_end_);
        const std::size_t samples = step(input, room);
        if (lead_in_ > 0) {
            lead_in_ -= samples;
        } else {
            done += samples;
        }
        if (samples > 0 || has_input) continue;
        if (!input.is_last) return done;
        std::ranges::fill(output.subspan(done * bytes), std::byte{0});
        break;
    }
    return output.size() / bytes;
}

/// Gives libsoxr a little input, so that its buffers stay in the cache.
std::size_t SegmentResampler::step(const HeldInput& input, std::span<std::byte> output) {
    const std::size_t room = output.size() / change_.output_step();
    const std::size_t most = std::min(room, cache_block_bytes / 4 / change_.output_step());
    const std::size_t count =
        std::min<std::uint64_t>(std::min(input.end, input_end_) - next_input_,
                                static_cast<std::uint64_t>(static_cast<double>(most) / change_.ratio()) + 1);
    thread_local Scratch converted;
    const std::byte* const stored = input.samples + (next_input_ - input.first) * change_.input_step();
    const void* samples =
        numbers_as({stored, count * change_.input_step()}, change_.stored, change_.scalar, converted).data();
    // A null input tells libsoxr of the end, so an empty one must point somewhere.
    if (count == 0) samples = input.is_last || next_input_ == input_end_ ? nullptr : output.data();
    std::size_t given = 0;
    if (const soxr_error_t error =
            soxr_process(soxr_.get(), samples, count, nullptr, output.data(), room, &given))
        throw Error(fmt::format("{}: cannot resample: {}", change_.name, error));
    next_input_ += count;
    return given;
}

}  // namespace fftpipe
