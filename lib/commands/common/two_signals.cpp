#include "commands/common/two_signals.hpp"

#include <algorithm>
#include <cmath>

#include "io/bytes/extension.hpp"
#include "io/counted_source.hpp"
#include "io/iq.hpp"
#include "io/redescribed_source.hpp"
#include "plan/blocks.hpp"

namespace fftpipe {
namespace {

/// The taps of all channels together: 1 GB as doubles.
constexpr std::uint64_t most_tap_numbers = std::uint64_t{1} << 27;

/// Refuses a signal that is too long for a filter, as soon as that is known.
class WithinTapLimits final : public CountedSource {
public:
    explicit WithinTapLimits(std::unique_ptr<Source> signal)
        : CountedSource(signal->info()), signal_(std::move(signal)) {
        if (const std::uint64_t samples = info().array.dimensions.front().size; samples != unknown_size)
            check(samples);
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t bytes = signal_->read(buffer);
        check(steps_done() + bytes / info().array.step_bytes());
        return bytes;
    }

    void check(std::uint64_t samples) const {
        const ArrayInfo& array = info().array;
        const std::uint64_t most =
            std::min(max_taps, most_tap_numbers / (array.step_bytes() / size_of(array.type.scalar)));
        if (samples <= most) return;
        throw Error(
            message("{}: it is longer than the limit of {} samples for `with`. Give the longer signal as "
                    "the input, or shorten this one",
                    info().name, most));
    }

    const std::unique_ptr<Source> signal_;
};

/// Of the input's options, those that can be meant for the file at `path` too.
InputOptions options_for_second(const InputOptions& input, const std::string& path) {
    InputOptions second{.forced_rate = input.forced_rate, .f64 = input.f64};
    constexpr std::string_view untyped_extensions[] = {"raw", "bin", "dat", "pcm", "iq"};
    if (std::ranges::count(untyped_extensions, extension_of(path)) > 0) {
        second.from = input.from;
        second.channels = input.channels;
    }
    return second;
}

View open_second(const Entry& entry, const SecondOptions& second, JobOptions job, Reporter& reporter) {
    std::unique_ptr<Source> source = entry.open(options_for_second(job.input, second.path), reporter);
    if (job.input.iq && may_be_iq(source->info()))
        source = with_iq_options(std::move(source), {.iq = true}, reporter);
    if (!source->info().array.rate && job.input.rate)
        source =
            redescribed(std::move(source), [rate = job.input.rate](SourceInfo& it) { it.array.rate = rate; });
    const SourceInfo& given = source->info();
    const std::optional<double> rate = job.selection.rate;
    job.selection = second.selection;
    if (given.array.rate) {
        job.selection.rate = rate;
    } else if (rate) {
        reporter.note(
            message("{}: it states no rate, so it is taken to be at {} Hz already. If not, give its `rate`",
                    given.name, *rate));
    }
    const bool has_axes =
        given.kind == SourceKind::array && given.array.rank() > 1 && !is_signal(given.array);
    const FileDestination none("/dev/null");
    View signal =
        signal_to_frame(std::move(source), has_axes ? second.axis : std::nullopt, {job, none, reporter});
    if (second.as_taps) signal.source = std::make_unique<WithinTapLimits>(std::move(signal.source));
    return signal;
}

}  // namespace

void describe_with(OptionList& options, std::string& with, std::optional<std::uint32_t>& with_channel,
                   const std::string& what) {
    options.group("Second signal");
    options.text("with", "FILE", what, with);
    options.count("with_channel", "K", "Take one channel of it, counted from 1", with_channel,
                  {1, limits::channels});
}

std::shared_ptr<SecondSignal> second_signal(const SecondOptions& second, const JobOptions& job) {
    if (second.path.empty())
        throw UsageError(message("the second signal is missing; name it as `with` FILE"));
    return std::make_shared<SecondSignal>(std::make_shared<FileEntry>(second.path),
                                          [second, job](const Entry& entry, Reporter& reporter) {
                                              return open_second(entry, second, job, reporter);
                                          });
}

Channels paired_channels(const View& input, const SourceInfo& second, const Channels& second_channels,
                         Reporter& reporter) {
    const std::string& name = input.info().name;
    const ArrayInfo& one = input.info().array;
    const ArrayInfo& other = second.array;
    // A rate that a column of times gives is rounded.
    if (one.rate && other.rate && std::abs(*one.rate / *other.rate - 1) > 1e-6) {
        throw UsageError(
            message("{}: its rate is {} Hz, and that of {} is {} Hz. To convert both, give `resample` {}",
                    name, *one.rate, second.name, *other.rate, std::max(*one.rate, *other.rate)));
    }
    if (one.centre_frequency != other.centre_frequency && one.centre_frequency != 0 &&
        other.centre_frequency != 0) {
        reporter.warning(
            fmt::format("{}: it is centred on {} Hz and {} on {} Hz, so their frequencies do not line up",
                        name, one.centre_frequency, second.name, other.centre_frequency));
    }
    const std::uint32_t count = input.channels.count();
    if (count == 1) return second_channels;
    if (second_channels.count() == 1 || second_channels.count() == count) return input.channels;
    throw UsageError(
        message("{}: its {} channels do not pair with the {} of {}. Take one with `channel` K or "
                "`with_channel` K, or give `mono`",
                name, count, second_channels.count(), second.name));
}

}  // namespace fftpipe
