#include "commands/common/segments.hpp"

#include "core/arithmetic.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

constexpr CountRange segment_lengths{2, frame_lengths.highest};

/// SciPy's half a segment, or less where that would leave over 5% of the signal out.
std::uint64_t covering_hop(std::unique_ptr<Source>& signal, std::uint64_t length) {
    const std::uint64_t half = length - length / 2;
    const std::uint64_t samples = look_ahead(signal, 20 * half);
    const std::uint64_t after_first = samples - length;
    return 20 * (after_first % half) <= samples ? half : after_first / ceil_div(after_first, half);
}

}  // namespace

void describe_segments(OptionList& options, std::optional<std::uint64_t>& n,
                       std::optional<std::uint64_t>& hop, std::optional<std::string>& window, bool& detrend,
                       FrameTimes& seconds, const std::string& usual_length) {
    options.group("Segments");
    options.samples("n", "A segment's length, as in 512 or 25ms [" + usual_length + "]", n, seconds.n,
                    segment_lengths);
    options.samples("hop", "From a segment to the next [half of n, or less to span a short input]", hop,
                    seconds.hop, frame_lengths);
    describe_window(options, window);
    options.flag("detrend", "Subtract each segment's mean", detrend);
}

Segments segments_of(std::unique_ptr<Source>& signal, FrameSettings given, std::uint64_t usual_length,
                     Reporter& reporter) {
    const SampleCounter counter{signal->info(), signal->info().array.rate};
    counter.count("n", given.seconds.n, given.n, segment_lengths);
    counter.count("hop", given.seconds.hop, given.hop);
    const std::uint64_t wanted = given.n.value_or(usual_length);
    const std::uint64_t length = look_ahead(signal, wanted);
    const std::string name = signal->info().name;
    if (length < 2) throw Error(name + ": a spectrum needs at least 2 samples");
    if (given.n > length)
        reporter.note(
            fmt::format("{}: it has only {} samples, so that is the segment's length", name, length));
    const std::uint64_t hop = given.hop ? *given.hop
                              : given.n ? length - length / 2
                                        : covering_hop(signal, length);
    return {framing_of({length, length, hop, given.window, "none"}), length != wanted};
}

}  // namespace fftpipe
