#include "fftpipe/spectrogram.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "api/pushed_task.hpp"
#include "core/spellings.hpp"
#include "io/limits.hpp"
#include "pipeline/transforms/spectrogram.hpp"

namespace fftpipe {
namespace {

void require_count(const char* name, std::optional<std::uint64_t> count, std::uint64_t highest) {
    if (count && (*count == 0 || *count > highest)) {
        throw UsageError(fmt::format("{} is {}, and must be from 1 to {}", name, *count, highest));
    }
}

void check_ranges(const SpectrogramSettings& settings) {
    if (!std::isfinite(settings.rate) || settings.rate <= 0)
        throw UsageError("set the rate of the samples, in hertz");
    if (!std::isfinite(settings.fmin.value_or(0) + settings.fmax.value_or(0)))
        throw UsageError("fmin and fmax must be finite");
    if (!(settings.top_db.value_or(0) >= 0)) throw UsageError("top_db must be 0 or more");
    require_count("channels", settings.channels, limits::channels);
    require_count("length", settings.length, limits::frame_length);
    require_count("window_length", settings.window_length, limits::frame_length);
    require_count("hop", settings.hop, limits::hop);
    require_count("mel", settings.mel, limits::bands);
    require_count("mfcc", settings.mfcc, limits::bands);
}

const Recipe* preset_named(const std::string& name) {
    if (name.empty()) return nullptr;
    const auto found = std::ranges::find(presets(), name, &Recipe::name);
    if (found == presets().end()) throw UsageError(fmt::format("there is no preset {:?}", name));
    return &*found;
}

Job job_for(const SpectrogramSettings& settings) {
    check_ranges(settings);
    const std::optional<Padding> padding = value_named(padding_names, settings.pad.value_or(""));
    if (settings.pad && !padding) throw UsageError("pad must be zeros, reflect or none");
    return spectrogram_job(
        {.preset = preset_named(settings.preset),
         .frames = {settings.length, settings.window_length, settings.hop, settings.window, padding},
         .mel = settings.mel,
         .fmin = settings.fmin,
         .fmax = settings.fmax,
         .top_db = settings.top_db,
         .mfcc = settings.mfcc},
        {});
}

SourceInfo pushed_signal(const SpectrogramSettings& settings) {
    SourceInfo info{"the pushed signal", SourceKind::audio, signal_array({}, settings.channels, settings.rate)};
    info.array.full_scale = true;
    return info;
}

}  // namespace

struct Spectrogram::State {
    PushedTask task;
    std::uint32_t channels;
};

Spectrogram::Spectrogram(const Context& context, const SpectrogramSettings& settings)
    : state_(new State{{context.device_, job_for(settings), pushed_signal(settings)}, settings.channels}) {}

Spectrogram::Spectrogram(Spectrogram&&) noexcept = default;
Spectrogram& Spectrogram::operator=(Spectrogram&&) noexcept = default;
Spectrogram::~Spectrogram() = default;

std::size_t Spectrogram::width() const {
    return state_->task.output().dimensions.back().size;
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
