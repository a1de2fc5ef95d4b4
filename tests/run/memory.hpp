// A source and a sink in memory.
#pragma once

#include <algorithm>
#include <vector>

#include "io/counted_source.hpp"
#include "io/sink.hpp"
#include "problems.hpp"

namespace fftpipe::test {

/// An f32 signal that arrives at most `burst` samples at a time.
class MemorySignal final : public CountedSource {
public:
    MemorySignal(std::vector<float> numbers, std::uint64_t channels, bool known_length,
                 std::size_t burst = 1 << 30)
        : CountedSource({"memory", SourceKind::audio, signal_array({}, channels, 16000)}),
          numbers_(std::move(numbers)),
          burst_bytes_(burst * channels * sizeof(float)) {
        if (known_length) mutable_info().array.dimensions.front().size = numbers_.size() / channels;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::span<const std::byte> rest =
            bytes_of(numbers_).subspan(steps_done() * info().array.step_bytes());
        const std::size_t bytes = std::min({buffer.size(), rest.size(), burst_bytes_});
        std::copy_n(rest.begin(), bytes, buffer.begin());
        return bytes;
    }

    const std::vector<float> numbers_;
    const std::size_t burst_bytes_;
};

class MemorySink final : public Sink {
public:
    explicit MemorySink(std::vector<float>& numbers) : numbers_(numbers) {}

    void write(std::span<const std::byte> values) override {
        const std::vector<float> more = numbers_of<float>(values);
        numbers_.insert(numbers_.end(), more.begin(), more.end());
    }

    void finish(const ArrayInfo&) override {}

private:
    std::vector<float>& numbers_;
};

}  // namespace fftpipe::test
