#include "io/redescribed_source.hpp"

#include <utility>

namespace fftpipe {
namespace {

class RedescribedSource final : public Source {
public:
    RedescribedSource(std::unique_ptr<Source> source, std::function<void(SourceInfo&)> change)
        : source_(std::move(source)), change_(std::move(change)) {
        describe();
    }

    const SourceInfo& info() const override { return info_; }
    std::uint64_t skip(std::uint64_t steps) override { return source_->skip(steps); }

    std::size_t read(std::span<std::byte> buffer) override try {
        const std::size_t bytes = source_->read(buffer);
        if (bytes > 0) return bytes;
        // Only the lengths are new. The thread that writes the results may be reading all the rest.
        const ArrayInfo& ended = source_->info().array;
        info_.array.dimensions.front().size = ended.dimensions.front().size;
        info_.array.take_signal_length(ended);
        return 0;
    } catch (const FormatChange&) {
        describe();
        throw;
    }

private:
    void describe() {
        info_ = source_->info();
        change_(info_);
    }

    const std::unique_ptr<Source> source_;
    const std::function<void(SourceInfo&)> change_;
    SourceInfo info_;
};

}  // namespace

std::unique_ptr<Source> redescribed(std::unique_ptr<Source> source, std::function<void(SourceInfo&)> change) {
    return std::make_unique<RedescribedSource>(std::move(source), std::move(change));
}

}  // namespace fftpipe
