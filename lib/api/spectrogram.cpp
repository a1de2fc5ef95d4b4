#include "fftpipe/spectrogram.hpp"

#include <spdlog/fmt/fmt.h>

#include "api/pushed_task.hpp"

namespace fftpipe {
namespace {

SourceInfo pushed_signal(const SpectrogramSettings& settings) {
    if (settings.rate == 0) throw UsageError("set the rate of the samples, in hertz");
    SourceInfo info{"the pushed signal", SourceKind::audio,
                    signal_array({}, settings.channels, settings.rate)};
    info.array.full_scale = true;
    return info;
}

}  // namespace

struct Spectrogram::State {
    PushedTask task;
    std::uint32_t channels;
};

Spectrogram::Spectrogram(const Context& context, const SpectrogramSettings& settings, Reporter* reporter)
    : state_(new State{{context.device_, make_job(settings).definition(), pushed_signal(settings), reporter},
                       settings.channels}) {}

Spectrogram::Spectrogram(Spectrogram&&) noexcept = default;
Spectrogram& Spectrogram::operator=(Spectrogram&&) noexcept = default;
Spectrogram::~Spectrogram() = default;

std::size_t Spectrogram::width() const {
    const ArrayInfo& output = state_->task.output();
    return output.dimensions.back().size * (output.type.complex ? 2 : 1);
}

std::vector<float> Spectrogram::push(std::span<const float> samples) {
    if (samples.size() % state_->channels != 0) {
        throw UsageError(
            fmt::format("{} samples do not divide into {} channels", samples.size(), state_->channels));
    }
    return state_->task.push(std::as_bytes(samples));
}

std::vector<float> Spectrogram::finish() {
    return state_->task.finish();
}

}  // namespace fftpipe
