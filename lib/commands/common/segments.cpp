#include "commands/common/segments.hpp"

#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

constexpr CountRange segment_lengths{2, frame_lengths.highest};

}  // namespace

std::uint64_t SegmentRule::covering_hop(std::unique_ptr<Source>& signal, std::uint64_t length) const {
    const std::uint64_t hop = usual_hop(length);
    const std::uint64_t samples = look_ahead(signal, std::min(20 * hop, most_samples));
    const std::uint64_t after_first = samples - length;
    return 20 * (after_first % hop) <= samples ? hop : after_first / ceil_div(after_first, hop);
}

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
    options.offer("precision", {"f32", "f64"});  // powers span more than f16 can hold
}

Segments segments_of(std::unique_ptr<Source>& signal, FrameSettings given, const SegmentRule& rule,
                     Reporter& reporter) {
    const SampleCounter counter{signal->info(), signal->info().array.rate};
    counter.count("n", given.seconds.n, given.n, segment_lengths);
    counter.count("hop", given.seconds.hop, given.hop);
    const std::uint64_t wanted = std::min(given.n.value_or(rule.usual_length), rule.most_samples);
    const std::uint64_t length = look_ahead(signal, wanted);
    const std::string name = signal->info().name;
    if (length < 2) throw Error(name + ": a spectrum needs at least 2 samples");
    if (given.n > length)
        reporter.note(fmt::format("{}: {} has only {} samples, so that is the segment's length", name,
                                  length == rule.most_samples ? "a part" : "it", length));
    const std::uint64_t hop = given.hop ? *given.hop
                              : given.n ? rule.usual_hop(length)
                                        : rule.covering_hop(signal, length);
    return {framing_of({length, length, hop, given.window, "none"}), length != wanted,
            !given.hop && !given.n};
}

}  // namespace fftpipe
