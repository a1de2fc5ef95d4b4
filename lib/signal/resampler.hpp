// libsoxr, on one segment of a signal. Segments start afresh at fixed samples, so they can run on any cores
// and still give the same result.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "io/source.hpp"

struct soxr;

namespace fftpipe {

/// A change of rate, and the segments that it is done in.
struct RateChange {
    /// Throws `UsageError` past the limits. `computed` is f32 or f64.
    RateChange(const SourceInfo& signal, double rate, Scalar computed);

    double ratio() const { return new_rate / old_rate; }
    std::size_t input_step() const { return numbers * size_of(stored); }
    std::size_t output_step() const { return numbers * size_of(scalar); }
    /// The first input that a segment needs, and the first that it does not.
    std::uint64_t input_start(std::uint64_t segment) const {
        return segment == 0 ? 0 : segment * inputs - margin;
    }
    std::uint64_t input_end(std::uint64_t segment) const { return (segment + 1) * inputs + margin; }

    std::string name;
    double old_rate;
    double new_rate;
    Scalar stored;
    Scalar scalar;
    /// In a sample of all channels.
    std::size_t numbers;
    /// The samples of a segment at each rate. Where the rates have no short common period, one takes it all.
    std::uint64_t inputs = std::uint64_t{1} << 62;
    std::uint64_t outputs = inputs;
    /// More than the filter reaches on each side, at each rate.
    std::uint64_t margin = 0;
    std::uint64_t output_margin = 0;
};

/// The part of the input that is in memory.
struct HeldInput {
    const std::byte* samples = nullptr;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    bool is_last = false;
};

class SegmentResampler {
public:
    /// `change` must outlive it.
    SegmentResampler(const RateChange& change, std::uint64_t segment);

    /// Writes the next samples, and returns their number: fewer than fit only for lack of input. Zeros follow
    /// the end, since libsoxr rounds the length to nearest, and librosa pads that.
    std::size_t convert(const HeldInput& input, std::span<std::byte> output);
    std::uint64_t next_input() const { return next_input_; }

private:
    std::size_t step(const HeldInput& input, std::span<std::byte> output);

    const RateChange& change_;
    const std::unique_ptr<soxr, void (*)(soxr*)> soxr_;
    std::uint64_t next_input_;
    const std::uint64_t input_end_;
    /// Outputs before the segment's own, which are dropped.
    std::uint64_t lead_in_;
};

}  // namespace fftpipe
