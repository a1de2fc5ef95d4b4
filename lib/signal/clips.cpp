#include "signal/clips.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/arithmetic.hpp"
#include "io/counted_source.hpp"
#include "signal/padded_signal.hpp"

namespace fftpipe {
namespace {

std::size_t fill_with_zeros(std::span<std::byte> buffer) {
    std::ranges::fill(buffer, std::byte{0});
    return buffer.size();
}

template <typename Real>
std::span<Real> numbers_in(std::span<std::byte> bytes) {
    return {reinterpret_cast<Real*>(bytes.data()), bytes.size() / sizeof(Real)};
}

class ZeroPadded final : public CountedSource {
public:
    ZeroPadded(std::unique_ptr<Source> signal, std::uint64_t least)
        : CountedSource(resized(signal->info(), [&](std::uint64_t size) { return std::max(size, least); })),
          signal_(std::move(signal)),
          least_(least) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t bytes = signal_->read(buffer);
        if (bytes > 0 || steps_done() >= least_) return bytes;
        return fill_with_zeros(at_most(buffer, least_ - steps_done(), info().array.step_bytes()));
    }

    const std::unique_ptr<Source> signal_;
    const std::uint64_t least_;
};

template <typename Real>
class Preemphasis final : public Source {
public:
    Preemphasis(std::unique_ptr<Source> signal, double factor)
        : signal_(std::move(signal)),
          factor_(static_cast<Real>(factor)),
          lag_(info().array.step_bytes() / sizeof(Real)),
          block_(lag_ + std::max<std::size_t>(lag_, 1024)) {}

    const SourceInfo& info() const override { return signal_->info(); }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = signal_->read(buffer);
        for (std::span<Real> rest = numbers_in<Real>(buffer.first(bytes)); !rest.empty();) {
            const std::size_t count = std::min(rest.size(), block_.size() - lag_);
            std::copy_n(rest.data(), count, &block_[lag_]);
            for (std::size_t i = 0; i < count; ++i) rest[i] -= factor_ * block_[i];
            std::copy(block_.begin() + count, block_.begin() + count + lag_, block_.begin());
            rest = rest.subspan(count);
        }
        return bytes;
    }

private:
    const std::unique_ptr<Source> signal_;
    const Real factor_;
    const std::size_t lag_;
    /// The sample before, and then a copy of those that are being changed.
    std::vector<Real> block_;
};

template <typename Real>
class RangeWatch final : public Source {
public:
    RangeWatch(std::unique_ptr<Source> signal, double limit, std::string warning, Reporter& reporter)
        : signal_(std::move(signal)),
          limit_(static_cast<Real>(limit)),
          warning_(std::move(warning)),
          reporter_(reporter) {}

    const SourceInfo& info() const override { return signal_->info(); }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = signal_->read(buffer);
        if (warning_.empty()) return bytes;
        int beyond = 0;  // unlike a search, this vectorises
        for (const Real number : numbers_in<Real>(buffer.first(bytes)))
            beyond |= std::abs(number) > limit_ ? 1 : 0;
        if (beyond != 0) reporter_.warning(std::exchange(warning_, {}));
        return bytes;
    }

private:
    const std::unique_ptr<Source> signal_;
    const Real limit_;
    std::string warning_;
    Reporter& reporter_;
};

/// The next `samples` of another signal, or the rest of it. The first has been read, to see that there is
/// one.
class Piece final : public CountedSource {
public:
    Piece(Source& signal, std::span<const std::byte> first, std::uint64_t samples)
        : CountedSource(resized(signal.info(), [](std::uint64_t) { return unknown_size; })),
          signal_(signal),
          first_(first),
          samples_(samples) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() == samples_) return 0;
        if (steps_done() > 0) return signal_.read(at_most(buffer, samples_ - steps_done(), first_.size()));
        std::ranges::copy(first_, buffer.begin());
        return first_.size();
    }

    Source& signal_;
    const std::span<const std::byte> first_;
    const std::uint64_t samples_;
};

class JoinedPieces final : public CountedSource {
public:
    JoinedPieces(std::unique_ptr<Source> signal, const PieceLayout& layout, SignalStep step)
        : CountedSource(resized(signal->info(),
                                [&](std::uint64_t size) {
                                    return ceil_div(size, layout.samples) * layout.period * layout.joined.hop;
                                })),
          signal_(std::move(signal)),
          layout_(layout),
          step_(std::move(step)),
          first_(info().array.step_bytes()) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::uint64_t span = layout_.period * layout_.joined.hop;
        const std::uint64_t done = steps_done() % span;
        if (done == 0) {
            if (signal_->read(first_) == 0) return 0;
            piece_ =
                step_(padded_to(std::make_unique<Piece>(*signal_, first_, layout_.samples), layout_.samples));
            padded_ = std::make_unique<PaddedSignal>(*piece_, layout_.framing);
        }
        buffer = at_most(buffer, span - done, first_.size());
        const std::size_t bytes = padded_->read(buffer);
        return bytes > 0 ? bytes : fill_with_zeros(buffer);
    }

    const std::unique_ptr<Source> signal_;
    const PieceLayout layout_;
    const SignalStep step_;
    std::vector<std::byte> first_;
    std::unique_ptr<Source> piece_;
    std::unique_ptr<PaddedSignal> padded_;
};

bool is_f64(const Source& signal) {
    return signal.info().array.type.scalar == Scalar::f64;
}

}  // namespace

std::unique_ptr<Source> padded_to(std::unique_ptr<Source> signal, std::uint64_t samples) {
    return std::make_unique<ZeroPadded>(std::move(signal), samples);
}

std::unique_ptr<Source> preemphasised(std::unique_ptr<Source> signal, double factor) {
    if (is_f64(*signal)) return std::make_unique<Preemphasis<double>>(std::move(signal), factor);
    return std::make_unique<Preemphasis<float>>(std::move(signal), factor);
}

std::unique_ptr<Source> warning_beyond(std::unique_ptr<Source> signal, double limit, std::string warning,
                                       Reporter& reporter) {
    if (is_f64(*signal))
        return std::make_unique<RangeWatch<double>>(std::move(signal), limit, std::move(warning), reporter);
    return std::make_unique<RangeWatch<float>>(std::move(signal), limit, std::move(warning), reporter);
}

PieceLayout::PieceLayout(const Framing& piece_framing, std::uint64_t piece_samples)
    : framing(piece_framing), samples(piece_samples), frames(framing.frames_of(samples)), joined(framing) {
    const std::uint64_t padded = framing.padding_before() + samples + framing.padding_after(samples);
    joined.padding = Padding::none;
    joined.drop_last_frame = false;
    // A longer hop would only add zeros.
    joined.hop = std::min(framing.hop, padded);
    period = ceil_div(padded, joined.hop);
}

std::unique_ptr<Source> laid_out_in_pieces(std::unique_ptr<Source> signal, const PieceLayout& layout,
                                           SignalStep step) {
    return std::make_unique<JoinedPieces>(std::move(signal), layout, std::move(step));
}

}  // namespace fftpipe
