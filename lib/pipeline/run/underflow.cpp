#include "pipeline/run/underflow.hpp"

#include <atomic>

#include "fftpipe/error.hpp"
#include "pipeline/run/stages.hpp"

namespace fftpipe {
namespace {

/// The sign is left out, since -0 is zero too.
bool has_non_zero(std::span<const std::byte> numbers, Scalar scalar) {
    const std::size_t size = size_of(scalar);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (numbers[i] == std::byte{0}) continue;
        if (numbers[i] != std::byte{0x80} || i % size != size - 1) return true;
    }
    return false;
}

class SignalWatch final : public Source {
public:
    explicit SignalWatch(std::unique_ptr<Source> source) : source_(std::move(source)) {}

    const SourceInfo& info() const override { return source_->info(); }
    bool saw_signal() const { return saw_signal_; }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = source_->read(buffer);
        if (!saw_signal_) saw_signal_ = has_non_zero(buffer.first(bytes), info().array.type.scalar);
        return bytes;
    }

private:
    const std::unique_ptr<Source> source_;
    std::atomic<bool> saw_signal_ = false;
};

class UnderflowCheck final : public SinkFilter {
public:
    UnderflowCheck(std::unique_ptr<Sink> next, const SignalWatch* input)
        : SinkFilter(std::move(next)), input_(input) {}

    void write(std::span<const std::byte> values) override {
        saw_result_ = saw_result_ || has_non_zero(values, Scalar::f16);
        pass_on(values);
    }

    void finish(const ArrayInfo& whole) override {
        if (!saw_result_ && input_->saw_signal()) {
            throw Error(input_->info().name +
                        ": the result is too small for f16, which starts at 6e-8; use --precision f32");
        }
        SinkFilter::finish(whole);
    }

private:
    const SignalWatch* input_;
    bool saw_result_ = false;
};

}  // namespace

std::unique_ptr<Source> watch_for_signal(std::unique_ptr<Source> source) {
    return std::make_unique<SignalWatch>(std::move(source));
}

Stage refuse_underflow(const Source& watched) {
    return stage_of<UnderflowCheck>(&dynamic_cast<const SignalWatch&>(watched));
}

}  // namespace fftpipe
