#include "signal/recording.hpp"

#include <algorithm>

#include "io/counted_source.hpp"
#include "signal/selection.hpp"
#include "signal/views.hpp"

namespace fftpipe {
namespace {

/// A shorter gap is decoded and dropped, since a skip stops the cores that decode ahead.
constexpr std::uint64_t bytes_worth_a_skip = 2 << 20;

struct Excerpt {
    std::shared_ptr<const Entry> input;
    SourceInfo info;
    std::vector<Recording::Piece> pieces;
    /// Of the whole input, if that is known by now.
    std::uint64_t length = unknown_size;
};

/// Drops up to `samples` of `source`, and returns their number.
std::uint64_t drop_samples(Source& source, std::uint64_t samples, Scratch& memory) {
    const std::size_t step = source.info().array.step_bytes();
    std::uint64_t done = 0;
    while (done < samples) {
        if (samples - done >= bytes_worth_a_skip / step) done += source.skip(samples - done);
        if (done == samples) break;
        const std::size_t bytes = read_some(source, memory, samples - done).size();
        if (bytes == 0) break;
        done += bytes / step;
    }
    return done;
}

class ExcerptSource final : public CountedSource {
public:
    ExcerptSource(const Excerpt& excerpt, InputOptions options, Reporter& reporter)
        : CountedSource(excerpt.info), excerpt_(excerpt), options_(std::move(options)), reporter_(reporter) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override try {
        if (input_) return input_->read(buffer);
        const std::uint64_t position = steps_done();
        if (position == excerpt_.length) return 0;
        const auto piece = std::ranges::upper_bound(excerpt_.pieces, position, {}, &Recording::Piece::end);
        if (piece == excerpt_.pieces.end() || piece->first > position) {
            input_ = excerpt_.input->open(options_, reporter_);
            Scratch memory;
            drop_samples(*input_, position, memory);
            return input_->read(buffer);
        }
        const std::size_t step = info().array.step_bytes();
        buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), (piece->end - position) * step));
        piece->samples->read_at((position - piece->first) * step, buffer);
        return buffer.size();
    } catch (const FormatChange&) {
        mutable_info() = input_->info();
        restart();
        throw;
    }

    std::uint64_t pass_over(std::uint64_t steps) override {
        return input_ ? input_->skip(steps) : std::min(steps, excerpt_.length - steps_done());
    }

    const Excerpt excerpt_;
    const InputOptions options_;
    Reporter& reporter_;
    /// Open from the first sample on that the excerpt lacks.
    std::unique_ptr<Source> input_;
};

class ExcerptEntry final : public Entry {
public:
    explicit ExcerptEntry(Excerpt excerpt) : excerpt_(std::move(excerpt)) {}

    std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const override {
        return std::make_unique<ExcerptSource>(excerpt_, options, reporter);
    }

private:
    Excerpt excerpt_;
};

class FailingEntry final : public Entry {
public:
    explicit FailingEntry(const std::exception_ptr& fault) { fault_ = fault; }

    std::unique_ptr<Source> open(const InputOptions&, Reporter&) const override {
        std::rethrow_exception(fault_);
    }

private:
    std::exception_ptr fault_;
};

}  // namespace

std::shared_ptr<const Entry> Recording::excerpt(std::optional<double> start, std::optional<double> duration,
                                                double margin) {
    if (fault_) return std::make_shared<FailingEntry>(fault_);
    bool has_arrived = false;
    try {
        if (can_share_ && !source_) can_share_ = open();
        if (!can_share_) return entry_;
        const double rate = opened_as_.array.rate.value_or(1);
        const std::uint64_t first =
            nearest_sample(start.value_or(opened_as_.origin) - opened_as_.origin, rate);
        const std::uint64_t around = nearest_sample(margin, rate);
        advance_to(first - std::min(first, around));
        has_arrived = true;
        const std::uint64_t end = duration ? first + nearest_sample(*duration, rate) + around : unknown_size;
        decode_to(end);
        const auto last = std::ranges::lower_bound(pieces_, end, {}, &Piece::first);
        return std::make_shared<ExcerptEntry>(
            Excerpt{entry_, opened_as_, {pieces_.begin(), last}, ended_ ? position_ : unknown_size});
    } catch (const FormatChange&) {
        can_share_ = false;
    } catch (const Error&) {
        // A seek may yet get past the damage. A stream of unknown length, as ffmpeg gives it, would only be
        // decoded up to there again for each excerpt.
        if (source_ && !opened_as_.size_hint && !has_arrived) fault_ = std::current_exception();
        can_share_ = source_ != nullptr;
    }
    source_.reset();
    pieces_.clear();
    return entry_;
}

bool Recording::open() {
    source_ = entry_->open(options_, reporter_);
    opened_as_ = source_->info();
    position_ = 0;
    ended_ = false;
    return is_signal(opened_as_.array) && opened_as_.array.rate && opened_as_.kind != SourceKind::array;
}

void Recording::advance_to(std::uint64_t sample) {
    while (!pieces_.empty() && pieces_.front().end <= sample) pieces_.pop_front();
    if (ended_ || position_ >= sample) return;
    position_ += drop_samples(*source_, sample - position_, memory_);
    ended_ = position_ < sample;
}

void Recording::decode_to(std::uint64_t sample) {
    Piece piece{position_, position_, std::make_shared<Spool>()};
    while (!ended_ && position_ < sample) {
        const std::span<const std::byte> values = read_some(*source_, memory_, sample - position_);
        piece.samples->append(values);
        position_ += values.size() / opened_as_.array.step_bytes();
        ended_ = values.empty();
    }
    piece.end = position_;
    if (piece.end > piece.first) pieces_.push_back(std::move(piece));
}

}  // namespace fftpipe
