#include "commands/psd/tone_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fftpipe {

ToneTable::ToneTable(const Welch& welch, const std::string& headings, const TaskSetup& setup)
    : welch_(welch), reporter_(setup.reporter) {
    OutputFile file = setup.destination.open_file();
    if (is_picture(setup.format())) {
        plot_.emplace(std::move(file), welch);
        return;
    }
    file_.emplace(std::move(file));
    text_ =
        fmt::format("{}{},amplitude,{}{}\n", welch.log ? "time_s," : "",
                    frequency_heading(welch.signal->array), headings, welch.channels() > 1 ? ",channel" : "");
}

void ToneTable::take(const Average& average) {
    const FrequencyLimits limits = welch_.limits();
    const ToneSearch search{(limits.lowest.value_or(-INFINITY) - centre()) / welch_.rate(),
                            (limits.highest.value_or(INFINITY) - centre()) / welch_.rate(),
                            [weighting = welch_.weighting(), rate = welch_.rate()](double cycles_per_sample) {
                                return weight_at(weighting, cycles_per_sample * rate);
                            }};
    const double fresh_share =
        std::min(1.0, static_cast<double>(average.segments.hop) / static_cast<double>(welch_.window.size()));
    AveragedSpectrum spectrum{.window = welch_.window,
                              .complex_signal = welch_.signal->array.type.complex,
                              .averages = 1 + static_cast<double>(average.segments.count - 1) * fresh_share};
    time_ = average.time;
    marks_.assign(welch_.channels(), {});
    for (channel_ = 0; channel_ < marks_.size(); ++channel_) {
        spectrum.mean_power = std::span(average.power).subspan(channel_ * welch_.bins.size, welch_.bins.size);
        if (!average.loudest.empty()) spectrum.segment = average.loudest[channel_];
        examine(spectrum, search);
    }
    if (plot_) plot_->draw(average, std::move(marks_));
    // The heading waits for a row, so that a refusal leaves no output.
    if (file_ && has_rows_) file_->write(std::exchange(text_, {}));
}

void ToneTable::finish(const ArrayInfo& whole) {
    if (plot_) plot_->finish(whole);
    if (!file_) return;
    file_->write(text_);
    file_->commit();
}

void ToneTable::add_row(const Tone& tone, const std::string& cells) {
    has_rows_ = true;
    if (!file_) return;
    text_ += fmt::format("{}{},{:.6g},{}{}\n", time_ ? fmt::format("{},", *time_) : "",
                         frequency_text(tone.cycles_per_sample),
                         tone.amplitude * std::sqrt(power_factor(welch_.settings.levels)), cells,
                         marks_.size() > 1 ? fmt::format(",{}", channel_ + 1) : "");
}

void ToneTable::add_mark(double cycles_per_sample, double decibels, const std::string& label) {
    marks_[channel_].push_back({centre() + cycles_per_sample * welch_.rate(), decibels, label});
}

double ToneTable::decibels_of(const Tone& tone) const {
    return 20 * std::log10(tone.amplitude) + welch_.settings.levels.gain;
}

std::string ToneTable::frequency_text(double cycles_per_sample) const {
    const int decimals = std::max(0, static_cast<int>(std::ceil(3 - std::log10(welch_.bin_width()))));
    const double steps = std::round((centre() + cycles_per_sample * welch_.rate()) * std::pow(10, decimals));
    return fmt::format("{:.{}f}", steps / std::pow(10, decimals) + 0, decimals);
}

std::string ToneTable::label_of(const Tone& tone) const {
    // Six digits would be too few beside a radio's centre frequency.
    if (centre() != 0)
        return fmt::format("{} Hz, {:.1f} dB", frequency_text(tone.cycles_per_sample), decibels_of(tone));
    const double frequency = tone.cycles_per_sample * welch_.rate();
    return fmt::format(
        "{}, {:.1f} dB",
        welch_.signal->array.rate ? render::hertz_text(frequency) : fmt::format("{:.6g}", frequency),
        decibels_of(tone));
}

std::string ToneTable::place() const {
    return fmt::format("{}{}{}", welch_.signal->name,
                       marks_.size() > 1 ? fmt::format(", channel {}", channel_ + 1) : "",
                       time_ ? fmt::format(", at {} s", *time_) : "");
}

void ToneTable::remark(const std::string& kind, const std::string& text) {
    if (!remarked_.emplace(channel_, kind).second) return;
    reporter_.note(fmt::format("{}: {}{}", place(), text, time_ ? ". Later parts get no such note" : ""));
}

}  // namespace fftpipe
