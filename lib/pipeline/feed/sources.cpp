#include "pipeline/feed/sources.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "io/numbers.hpp"
#include "io/spool.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t source_piece_bytes = 1 << 20;
/// Keeps an endless pipe from filling the disk. No device holds a longer transform.
constexpr std::uint64_t most_spooled_values = std::uint64_t{1} << 31;

class RoundedSource final : public CountedSource {
public:
    explicit RoundedSource(std::unique_ptr<Source> source)
        : CountedSource(source->info()), source_(std::move(source)) {
        mutable_info().array.type.scalar = Scalar::f32;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        if (wide_.size() < 2 * buffer.size()) wide_.resize(2 * buffer.size());
        const std::size_t bytes = source_->read({wide_.data(), 2 * buffer.size()});
        convert_numbers({wide_.data(), bytes}, Scalar::f64, buffer.data(), Scalar::f32);
        if (bytes == 0) mutable_info().array.parameters = source_->info().array.parameters;
        return bytes / 2;
    }

    std::unique_ptr<Source> source_;
    std::vector<std::byte> wide_;
};

class FirstSteps final : public CountedSource {
public:
    FirstSteps(std::unique_ptr<Source> source, std::uint64_t most)
        : CountedSource(source->info()), source_(std::move(source)), step_(info().array.step_bytes()) {
        const std::uint64_t known = info().array.dimensions.front().size;
        if (known == unknown_size) spool(most);
        mutable_info().array.dimensions.front().size =
            source_ ? std::min(known, most) : spool_.size() / step_;
    }

private:
    void spool(std::uint64_t most) {
        std::vector<std::byte> piece((source_piece_bytes / step_ + 1) * step_);
        while (spool_.size() / step_ < most) {
            const std::uint64_t steps = std::min(piece.size() / step_, most - spool_.size() / step_);
            const std::size_t bytes = source_->read({piece.data(), steps * step_});
            if (bytes == 0) break;
            spool_.append({piece.data(), bytes});
            if (spool_.size() / info().array.type.bytes() > most_spooled_values) {
                throw Error(fmt::format("{}: over {} values are too many for one transform; cut them with -n",
                                        info().name, most_spooled_values));
            }
        }
        mutable_info().array.parameters = source_->info().array.parameters;
        source_.reset();
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        const std::uint64_t steps_left = info().array.dimensions.front().size - steps_done();
        const std::span<std::byte> wanted = buffer.first(std::min(buffer.size(), steps_left * step_));
        if (wanted.empty()) return 0;
        if (source_) return source_->read(wanted);
        spool_.read_at(steps_done() * step_, wanted);
        return wanted.size();
    }

    /// None once it has been spooled.
    std::unique_ptr<Source> source_;
    const std::size_t step_;
    Spool spool_;
};

}  // namespace

std::unique_ptr<Source> as_f32(std::unique_ptr<Source> source) {
    return std::make_unique<RoundedSource>(std::move(source));
}

std::unique_ptr<Source> with_known_length(std::unique_ptr<Source> source, std::uint64_t most) {
    const std::uint64_t size = source->info().array.dimensions.front().size;
    if (size != unknown_size && size <= most) return source;
    return std::make_unique<FirstSteps>(std::move(source), most);
}

}  // namespace fftpipe
