#include "run/second_signal.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "core/stable_hash.hpp"
#include "io/counted_source.hpp"
#include "io/formats/array_json.hpp"
#include "signal/signal_reader.hpp"

namespace fftpipe {
namespace {

class KeptSignal final : public CountedSource {
public:
    KeptSignal(const SourceInfo& description, std::shared_ptr<Spool> samples)
        : CountedSource(description), samples_(std::move(samples)) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::uint64_t offset = steps_done() * info().array.step_bytes();
        const std::size_t bytes = std::min<std::uint64_t>(buffer.size(), samples_->size() - offset);
        if (bytes > 0) samples_->read_at(offset, buffer.first(bytes));
        return bytes;
    }

    const std::shared_ptr<Spool> samples_;
};

}  // namespace

std::string SecondSignal::keep(Reporter& reporter) {
    View view = open(reporter);
    const std::shared_ptr<Source> signal = std::move(view.source);
    SignalReader reader(signal, signal->info().array.type.scalar);
    auto samples = std::make_shared<Spool>();
    std::uint64_t hash = stable_hash("");
    for (auto values = reader.read(unknown_size); !values.empty(); values = reader.read(unknown_size)) {
        samples->append(values);
        hash = stable_hash({reinterpret_cast<const char*>(values.data()), values.size()}, hash);
    }
    kept_ = std::move(samples);
    kept_info_ = signal->info();
    kept_channels_ = view.channels;
    return fmt::format("{:016x} {}", hash, array_to_json(kept_info_.array));
}

View SecondSignal::open(Reporter& reporter) const {
    if (!kept_) return opener_(*entry_, reporter);
    return {std::make_unique<KeptSignal>(kept_info_, kept_), kept_channels_};
}

}  // namespace fftpipe
