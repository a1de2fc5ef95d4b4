#include "pipeline/feed/look_ahead.hpp"

#include <algorithm>

#include "io/counted_source.hpp"
#include "io/spool.hpp"

namespace fftpipe {
namespace {

class ReplayedSource final : public CountedSource {
public:
    ReplayedSource(std::unique_ptr<Source> source, std::uint64_t steps)
        : CountedSource(source->info()), source_(std::move(source)), step_(info().array.step_bytes()) {
        constexpr std::size_t piece_bytes = 256 << 10;
        std::vector<std::byte> piece((piece_bytes / step_ + 1) * step_);
        while (steps_kept() < steps) {
            const std::size_t bytes = source_->read(piece);
            if (bytes == 0) {
                mutable_info().array.dimensions.front().size = steps_kept();
                break;
            }
            kept_.append({piece.data(), bytes});
        }
    }

    std::uint64_t steps_kept() const { return kept_.size() / step_; }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() >= steps_kept()) return source_->read(buffer);
        const std::size_t bytes = std::min(buffer.size(), (steps_kept() - steps_done()) * step_);
        kept_.read_at(steps_done() * step_, buffer.first(bytes));
        return bytes;
    }

    const std::unique_ptr<Source> source_;
    const std::size_t step_;
    Spool kept_;
};

}  // namespace

std::uint64_t look_ahead(std::unique_ptr<Source>& source, std::uint64_t most) {
    if (source->info().array.dimensions.front().size == unknown_size) {
        source = std::make_unique<ReplayedSource>(std::move(source), most);
    }
    return std::min(source->info().array.dimensions.front().size, most);
}

}  // namespace fftpipe
