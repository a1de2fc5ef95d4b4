#include <doctest/doctest.h>

#include <numeric>
#include <random>

#include "fftpipe/error.hpp"
#include "run/memory.hpp"
#include "signal/frame_feeder.hpp"
#include "signal/overlap_feeder.hpp"

namespace fftpipe::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : bits_(seed) {}
    std::uint64_t roll(std::uint64_t sides) { return 1 + bits_() % sides; }
    bool flip() { return roll(2) == 1; }

private:
    std::mt19937_64 bits_;
};

std::vector<float> one_two_three(std::size_t count) {
    std::vector<float> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

/// Frame by frame, and within a frame channel by channel.
std::vector<float> plain_frames(const std::vector<float>& signal, std::size_t channels,
                                const Framing& framing) {
    const auto samples = static_cast<std::int64_t>(signal.size() / channels);
    std::vector<float> frames;
    for (std::uint64_t row = 0; row < framing.frames_of(samples) * channels; ++row) {
        for (std::uint64_t j = 0; j < framing.size(); ++j) {
            auto index =
                static_cast<std::int64_t>(row / channels * framing.hop + j - framing.padding_before());
            while (framing.padding == Padding::reflect && (index < 0 || index >= samples)) {
                index = samples == 1 ? 0 : index < 0 ? -index : 2 * (samples - 1) - index;
            }
            while (framing.padding == Padding::symmetric && (index < 0 || index >= samples))
                index = index < 0 ? -index - 1 : 2 * samples - 1 - index;
            frames.push_back(index < 0 || index >= samples ? 0 : signal[index * channels + row % channels]);
        }
    }
    return frames;
}

/// Asks for chunks of ever other sizes, and shows each to `visit`.
template <typename Visit>
void for_each_chunk(Feeder& feeder, Dice& dice, const Visit& visit) {
    const Pace pace = dice.flip() ? Pace::full : Pace::prompt;
    while (!feeder.done()) {
        const std::uint64_t asked = dice.roll(6);
        std::vector<float> buffer(feeder.buffer_bytes(asked) / sizeof(float), -1);
        const Chunk chunk = feeder.next(std::as_writable_bytes(std::span(buffer)), asked, pace);
        REQUIRE((feeder.done() || chunk.frames >= (pace == Pace::full ? asked : 1)));
        if (chunk.rows.frames > 0) visit(chunk, buffer);
    }
}

Framing random_cut(Dice& dice) {
    if (dice.roll(5) == 1) return Framing{.length = dice.roll(12), .remainder = Remainder::zero_padded};
    Framing framing{.length = dice.roll(16),
                    .hop = dice.roll(20),
                    .padding = static_cast<Padding>(dice.roll(4) - 1),
                    .drop_last_frame = dice.roll(4) == 1};
    if (framing.hop <= framing.length) framing.margins = static_cast<Margins>(dice.roll(3) - 1);
    return framing;
}

TEST_CASE("frame counts are librosa's, Whisper's and Kaldi's") {
    CHECK(Framing{.length = 2048, .hop = 512, .padding = Padding::zeros}.frames_of(22050) == 44);
    CHECK(Framing{.length = 1025, .hop = 256, .padding = Padding::zeros}.frames_of(1024) == 4);
    CHECK(Framing{.length = 400, .hop = 160, .padding = Padding::reflect, .drop_last_frame = true}.frames_of(
              480000) == 3000);
    CHECK(Framing{.length = 400, .hop = 160}.frames_of(16000) == 98);
    CHECK(Framing{.length = 400, .hop = 160}.frames_of(399) == 0);
    CHECK(Framing{.length = 64, .remainder = Remainder::zero_padded}.frames_of(129) == 3);
}

TEST_CASE("margins give a frame for each whole hop, or for the nearest number of hops") {
    for (std::uint64_t samples = 1; samples < 1000; ++samples) {
        for (const std::uint64_t hop : {160, 161}) {
            Framing framing{
                .length = 400, .hop = hop, .padding = Padding::symmetric, .margins = Margins::nearest_hops};
            REQUIRE(framing.frames_of(samples) == (samples + hop / 2) / hop);
            REQUIRE(framing.padding_before() == 120);
        }
        const Framing vocoder{
            .length = 1024, .hop = 256, .padding = Padding::reflect, .margins = Margins::whole_hops};
        REQUIRE(vocoder.frames_of(samples) == samples / 256);
    }
}

TEST_CASE("frames do not depend on the chunks, nor on how the input arrives") {
    Reporter silent;
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Framing framing = random_cut(dice);
        const std::uint64_t channels = dice.roll(3);
        const std::vector<float> signal = one_two_three(channels * dice.roll(dice.flip() ? 10 : 150));
        MemorySignal source(signal, channels, dice.flip(), dice.roll(40));
        std::vector<float> found;
        const auto read_all = [&] {
            for_each_chunk(*feed_signal(source, framing, silent), dice,
                           [&](const Chunk& chunk, const std::vector<float>& buffer) {
                               for (std::uint64_t row = 0; row < chunk.rows.frames * channels; ++row) {
                                   const float* const start =
                                       &buffer[row / channels * chunk.rows.hop +
                                               row % channels * chunk.rows.channel_stride];
                                   found.insert(found.end(), start, start + framing.size());
                               }
                           });
        };
        const std::vector<float> expected = plain_frames(signal, channels, framing);
        if (expected.empty()) {
            CHECK_THROWS_AS(read_all(), Error);
        } else {
            read_all();
            REQUIRE(found == expected);
        }
    }
}

/// Each frame is one number here, which it adds to all of its samples.
std::vector<float> overlap_added(std::span<const float> frames, const Framing& framing) {
    std::vector<float> sums(framing.span_of(frames.size()));
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        for (std::size_t j = 0; j < framing.size(); ++j) sums[frame * framing.hop + j] += frames[frame];
    }
    return sums;
}

TEST_CASE("overlap-add in chunks gives each sample once, complete, and none past the end") {
    Reporter silent;
    for (std::uint64_t seed = 0; seed < 2000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const std::uint64_t size = dice.roll(16);
        const Framing framing{
            .length = size, .hop = dice.roll(size), .padding = dice.flip() ? Padding::zeros : Padding::none};
        const std::uint64_t samples = size + dice.roll(100);
        const std::vector<float> frames = one_two_three(framing.frames_of(samples));
        MemorySignal source(frames, 1, dice.flip(), dice.roll(9));
        const auto feeder = feed_overlap_add(feed_rows(source, Framing{}, 1, silent), framing, sizeof(float),
                                             [&](std::uint64_t) { return samples; });
        std::vector<float> found;
        for_each_chunk(*feeder, dice, [&](const Chunk& chunk, const std::vector<float>& buffer) {
            const std::vector<float> result =
                overlap_added(std::span(buffer).first(chunk.rows.frames), framing);
            MemorySink(found).write(bytes_of(result).subspan(chunk.result_offset, chunk.result_bytes));
        });
        std::vector<float> expected = overlap_added(frames, framing);
        expected.resize(std::min(expected.size(), framing.padding_before() + samples));
        expected.erase(expected.begin(), expected.begin() + framing.padding_before());
        REQUIRE(found == expected);
    }
}

}  // namespace
}  // namespace fftpipe::test
