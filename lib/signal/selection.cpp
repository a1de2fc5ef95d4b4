#include "signal/selection.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "signal/adapters.hpp"
#include "signal/channels.hpp"
#include "signal/resample.hpp"
#include "signal/signal_reader.hpp"

namespace fftpipe {
namespace {

/// Lists round their times to this many seconds.
constexpr double listed_time_step = 0.01;

double require_rate(const SourceInfo& signal, std::string_view options) {
    if (!signal.array.rate)
        throw UsageError(message("{}: its rate is not known, so {} cannot apply. State it with `rate`",
                                 signal.name, options));
    return *signal.array.rate;
}

/// The centre frequency at sample `first`, with a warning if it does not hold for `count` samples.
double tuning_at(const SourceInfo& signal, std::uint64_t first, std::uint64_t count, Reporter& reporter) {
    double frequency = signal.array.centre_frequency;
    for (const Tuning& tuning : signal.tunings) {
        if (tuning.first_sample <= first) {
            frequency = tuning.frequency;
        } else if (tuning.first_sample - first < count && tuning.frequency != frequency) {
            reporter.warning(message(
                "{}: it is retuned from {} to {} Hz at sample {}, and the axes follow the first. To take one "
                "capture, give `start` and `duration`",
                signal.name, frequency, tuning.frequency, tuning.first_sample));
            break;
        }
    }
    return frequency;
}

class CutSource final : public CountedSource {
public:
    CutSource(std::shared_ptr<Source> signal, const Selection& selection, Reporter& reporter)
        : CountedSource(signal->info()),
          signal_(std::move(signal)),
          rate_(require_rate(info(),
                             selection.is_segment ? "a segment's times" : spelled("`start` and `duration`"))),
          first_(samples_in(selection.start.value_or(info().origin) - info().origin)),
          count_(selection.duration ? samples_in(*selection.duration) : unknown_size),
          origin_(info().origin),
          is_segment_(selection.is_segment),
          reporter_(reporter) {
        if (count_ == 0)
            throw UsageError(message("{}: {} must span a sample or more", info().name,
                                     is_segment_ ? "a segment" : setting("duration")));
        // A logger's first row often comes a step after 0.
        if (selection.start.value_or(origin_) < origin_ - (origin_ == 0 ? 0 : 1.5 / rate_)) {
            throw UsageError(message("{}: its times begin at {:.9g} s, so `start` may not be {}", info().name,
                                     origin_, origin_ == 0 ? "negative" : "less"));
        }
        mutable_info().array.centre_frequency = tuning_at(info(), first_, count_, reporter);
        add_margins(samples_in(selection.margin));
        const auto cut = [&](std::uint64_t size) { return std::min(count_, size - std::min(size, first_)); };
        SourceInfo& source = mutable_info();
        const std::uint64_t size = source.array.dimensions.front().size;
        if (size <= first_ + before_) refuse_start(size);
        if (size != unknown_size && is_segment_) notice_end(cut(size));
        source = resized(source, cut);
        source.origin += static_cast<double>(first_) / rate_;
    }

private:
    /// They stop where a radio was retuned.
    void add_margins(std::uint64_t margin) {
        before_ = std::min(margin, first_);
        after_ = count_ == unknown_size ? 0 : margin;
        for (const Tuning& tuning : info().tunings) {
            if (tuning.first_sample <= first_) {
                before_ = std::min(before_, first_ - tuning.first_sample);
            } else if (tuning.first_sample - first_ >= count_) {
                after_ = std::min(after_, tuning.first_sample - first_ - count_);
            }
        }
        first_ -= before_;
        if (count_ != unknown_size) count_ += before_ + after_;
    }

    std::uint64_t samples_in(double seconds) const { return nearest_sample(seconds, rate_); }

    std::size_t produce(std::span<std::byte> buffer) override {
        if (steps_done() == count_) return 0;
        // A skip stops at a gap or a join, and does nothing in a pipe. A read then drops what is there.
        std::uint64_t dropped = steps_done() == 0 ? 0 : first_;
        while (dropped < first_) {
            dropped += signal_->skip(first_ - dropped);
            if (dropped == first_) break;
            const std::size_t bytes = read_up_to(buffer, first_ - dropped);
            if (bytes == 0) refuse_start(dropped);
            dropped += bytes / info().array.step_bytes();
        }
        const std::size_t bytes = read_up_to(buffer, count_ - steps_done());
        if (bytes == 0 && steps_done() <= before_) refuse_start(first_ + steps_done());
        if (bytes == 0) notice_end(steps_done());
        return bytes;
    }

    /// The signal has only these `steps` to give.
    void notice_end(std::uint64_t steps) {
        if (count_ == unknown_size || steps >= count_ - after_ || std::exchange(has_noticed_end_, true))
            return;
        const double missing = static_cast<double>(count_ - after_ - steps) / rate_;
        if (!is_segment_) {
            reporter_.note(message("{}: it ends after {:.6g} s of the `duration`", info().name,
                                   static_cast<double>(steps - before_) / rate_));
        } else if (missing > listed_time_step) {
            reporter_.warning(fmt::format("{}: the segment reaches {:.6g} s past its end, and is cut there",
                                          info().name, missing));
        }
    }

    std::size_t read_up_to(std::span<std::byte> buffer, std::uint64_t samples) {
        return signal_->read(at_most(buffer, samples, info().array.step_bytes()));
    }

    [[noreturn]] void refuse_start(std::uint64_t length) const {
        throw Error(message(
            "{}: it is {:.6g} s long{}, so {}", info().name, static_cast<double>(length) / rate_,
            origin_ == 0 ? "" : fmt::format(" from {:.9g} s on", origin_),
            is_segment_ ? "the segment starts past its end" : spelled("`start` leaves nothing of it")));
    }

    std::shared_ptr<Source> signal_;
    double rate_;
    /// These two include the margins.
    std::uint64_t first_;
    std::uint64_t count_;
    std::uint64_t before_ = 0;
    std::uint64_t after_ = 0;
    /// Of the whole signal.
    double origin_;
    bool is_segment_;
    bool has_noticed_end_ = false;
    Reporter& reporter_;
};

bool cuts(const Selection& selection, const SourceInfo& signal) {
    return selection.start.value_or(signal.origin) != signal.origin || selection.duration;
}

/// Applies `selection` to `signal` as far as its format stays the same.
std::shared_ptr<Source> select_part(std::shared_ptr<Source> signal, const Selection& selection,
                                    Reporter& reporter) {
    const SourceInfo source = signal->info();
    const ArrayInfo& array = source.array;
    if (array.dimensions.size() != 2 || array.dimensions.front().role != Role::sample ||
        array.layout == Layout::block) {
        throw UsageError(
            source.name +
            spelled(": `start`, `duration`, `channel`, `mono` and `resample` need a signal, and this "
                    "holds rows or spectra"));
    }
    const std::uint64_t channels = array.dimensions[1].size;
    if (selection.channel && (*selection.channel == 0 || *selection.channel > channels)) {
        throw UsageError(message("{}: there is no channel {}. Give `channel` a number from 1 to {}",
                                 source.name, *selection.channel, channels));
    }
    const Scalar computed = selection.f64 || array.type.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;

    if (cuts(selection, source)) signal = std::make_unique<CutSource>(std::move(signal), selection, reporter);
    const bool computes = (channels > 1 && selection.mono && !selection.channel) || selection.rate;
    if (computes && gives_bytes(*signal)) signal = converted(std::move(signal), Scalar::s16);
    if (channels > 1 && selection.channel) {
        signal = pick_channel(std::move(signal), *selection.channel - 1);
    } else if (channels > 1 && selection.mono) {
        signal = mean_of_channels(std::move(signal), computed, reporter);
    }
    if (selection.rate && *selection.rate != require_rate(source, "resampling")) {
        signal = resample(std::move(signal), *selection.rate, computed);
    }
    return signal;
}

/// Selects from each part of a signal whose format changes, as long as the results agree.
class SelectedSource final : public CountedSource {
public:
    SelectedSource(std::shared_ptr<Source> signal, std::shared_ptr<Source> part, const Selection& selection,
                   Reporter& reporter)
        : CountedSource(part->info()),
          signal_(std::move(signal)),
          part_(std::move(part)),
          selection_(selection),
          reporter_(reporter),
          part_rate_(signal_->info().array.rate.value_or(1)) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        while (true) {
            try {
                if (!converted_) return part_->read(buffer);
                const auto values = converted_->read(buffer.size() / info().array.step_bytes());
                std::ranges::copy(values, buffer.data());
                return values.size();
            } catch (const FormatChange& change) {
                if (!pass_seconds(static_cast<double>(change.samples()) / part_rate_)) return 0;
                part_ = select_part(signal_, selection_, reporter_);
                const ArrayInfo& wanted = info().array;
                const ArrayInfo& given = part_->info().array;
                const bool may_round = selection_.rate || selection_.mono || given.type == wanted.type;
                if (!may_round || given.rate != wanted.rate || given.sizes()[1] != wanted.sizes()[1]) throw;
                converted_.emplace(part_, wanted.type.scalar);
            }
        }
    }

    /// Moves the selection on to the next part. False if it takes nothing of that.
    bool pass_seconds(double seconds) {
        part_rate_ = signal_->info().array.rate.value_or(1);
        const double start = selection_.start.value_or(0);
        if (selection_.duration) *selection_.duration -= std::max(0.0, seconds - start);
        selection_.start = std::max(0.0, start - seconds);
        return !selection_.duration || *selection_.duration * part_rate_ >= 1;
    }

    std::shared_ptr<Source> signal_;
    std::shared_ptr<Source> part_;
    std::optional<SignalReader> converted_;  ///< reads `part_`, unless that is the first
    Selection selection_;
    Reporter& reporter_;
    double part_rate_;
};

}  // namespace

std::uint64_t nearest_sample(double seconds, double rate) {
    return seconds > 0 ? std::llround(std::min(seconds * rate, static_cast<double>(limits::values))) : 0;
}

std::unique_ptr<Source> select_signal(std::unique_ptr<Source> signal, const Selection& selection,
                                      Reporter& reporter) {
    if (!cuts(selection, signal->info())) tuning_at(signal->info(), 0, unknown_size, reporter);
    if (!selection.any()) return signal;
    const std::shared_ptr<Source> whole = std::move(signal);
    return std::make_unique<SelectedSource>(whole, select_part(whole, selection, reporter), selection,
                                            reporter);
}

}  // namespace fftpipe
