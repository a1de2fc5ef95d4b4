#include "signal/pairs.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstring>

#include "io/counted_source.hpp"
#include "io/values/permutation.hpp"
#include "signal/adjusted_feeder.hpp"
#include "signal/signal_reader.hpp"

namespace fftpipe {
namespace {

/// One of the two signals, and where its channels go.
struct Side {
    Side(const std::shared_ptr<Source>& signal, Scalar scalar, std::uint64_t first)
        : name(signal->info().name),
          reader(signal, scalar),
          type{scalar, signal->info().array.type.complex},
          channels(signal->info().array.dimensions[1].size),
          first_channel(first) {}

    /// Reads up to `samples` into the steps of `joined` from `to` on, and returns their number.
    std::size_t read_into(std::byte* to, std::size_t samples, const ArrayInfo& joined) {
        const std::span<const std::byte> values = reader.read(samples);
        const std::size_t count = values.size() / (channels * type.bytes());
        if (count == 0) return 0;
        copy_strided({{channels, type.bytes(), joined.type.bytes()},
                      {count, channels * type.bytes(), joined.step_bytes()}},
                     type.bytes(), values.data(), to + first_channel * joined.type.bytes());
        return count;
    }

    const std::string name;
    SignalReader reader;
    const SampleType type;
    const std::uint64_t channels;
    const std::uint64_t first_channel;
};

class SideBySide final : public CountedSource {
public:
    SideBySide(const std::shared_ptr<Source>& first, const std::shared_ptr<Source>& second, Scalar scalar,
               std::uint64_t tolerance, Reporter& reporter)
        : CountedSource(second->info()),
          first_(first, scalar, 0),
          second_(second, scalar, first_.channels),
          tolerance_(tolerance),
          reporter_(reporter) {
        ArrayInfo& array = mutable_info().array;
        array.type = {scalar, first_.type.complex || second_.type.complex};
        array.layout = Layout::interleaved;
        array.dimensions[1].size = first_.channels + second_.channels;
        array.numpy_order = {1, 0};
        if (!array.rate) array.rate = first->info().array.rate;
        if (!second_.type.complex) array.centre_frequency = first->info().array.centre_frequency;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        constexpr std::size_t most_bytes = 1 << 20;
        const ArrayInfo& array = info().array;
        const std::size_t step = array.step_bytes();
        const std::size_t room = std::min(buffer.size() / step, most_bytes / step + 1);
        // What is not written stays 0: imaginary parts, and the samples after the first signal's end.
        std::memset(buffer.data(), 0, room * step);
        const std::size_t samples = second_.read_into(buffer.data(), room, array);
        for (std::size_t done = 0; done < samples && first_length_ == unknown_size;) {
            const std::size_t count = first_.read_into(buffer.data() + done * step, samples - done, array);
            if (count == 0) first_length_ = steps_done() + done;
            done += count;
        }
        if (samples == 0) compare_lengths();
        return samples * step;
    }

    void compare_lengths() {
        if (first_length_ != unknown_size) {
            if (steps_done() - first_length_ <= tolerance_) return;
            return reporter_.note(
                fmt::format("{}: it ends {} samples before {}, and counts as silent from there", first_.name,
                            steps_done() - first_length_, second_.name));
        }
        for (std::uint64_t beyond = 0; beyond <= tolerance_;) {
            const std::size_t bytes = first_.reader.read(tolerance_ + 1 - beyond).size();
            if (bytes == 0) return;
            beyond += bytes / (first_.channels * first_.type.bytes());
        }
        reporter_.note(fmt::format("{}: only its first {} samples are used, since {} ends there", first_.name,
                                   steps_done(), second_.name));
    }

    Side first_;
    Side second_;
    const std::uint64_t tolerance_;
    Reporter& reporter_;
    std::uint64_t first_length_ = unknown_size;
};

class PairFeeder final : public AdjustedFeeder {
public:
    PairFeeder(std::unique_ptr<Feeder> planes, std::uint32_t leading)
        : AdjustedFeeder(std::move(planes)), leading_(leading) {}

private:
    Rows adjusted(Rows rows) const override {
        const std::uint32_t others = rows.channels - leading_;
        const std::uint64_t plane = rows.channel_stride;
        rows.channels = std::max(leading_, others);
        rows.channel_stride = leading_ > 1 ? plane : 0;
        rows.partner_offset = leading_ * plane;
        rows.partner_stride = others > 1 ? plane : 0;
        return rows;
    }

    const std::uint32_t leading_;
};

}  // namespace

std::unique_ptr<Source> side_by_side(std::unique_ptr<Source> first, std::unique_ptr<Source> second,
                                     Scalar scalar, std::uint64_t tolerance, Reporter& reporter) {
    return std::make_unique<SideBySide>(std::move(first), std::move(second), scalar, tolerance, reporter);
}

std::unique_ptr<Feeder> feed_pairs(std::unique_ptr<Feeder> planes, std::uint32_t leading) {
    return std::make_unique<PairFeeder>(std::move(planes), leading);
}

}  // namespace fftpipe
