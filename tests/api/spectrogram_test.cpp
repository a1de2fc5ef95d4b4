#include "fftpipe/spectrogram.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "api/support.hpp"
#include "reference/check.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::test {
namespace {

using Floats = std::vector<float>;

/// Pushes pieces of up to `most` steps, some of them empty.
Floats in_pieces(const SpectrogramSettings& settings, std::span<const float> samples, std::size_t most) {
    Spectrogram spectrogram(shared_context(), settings);
    Floats all;
    const auto keep = [&](const Floats& frames) { all.insert(all.end(), frames.begin(), frames.end()); };
    for (std::uint64_t draw = 0; !samples.empty(); ++draw) {
        const std::size_t size =
            std::min(reference::random_bits(most, draw) % (most + 1) * settings.channels, samples.size());
        keep(spectrogram.push(samples.first(size)));
        samples = samples.subspan(size);
    }
    keep(spectrogram.finish());
    return all;
}

TEST_CASE("pushed stereo samples give the levels of their windowed frames") {
    constexpr std::uint64_t length = 64;
    constexpr std::uint64_t samples = 1000;
    const Floats planes = noise(2 * samples);
    Floats interleaved;
    for (std::size_t i = 0; i < samples; ++i)
        interleaved.insert(interleaved.end(), {planes[i], planes[samples + i]});
    const Floats levels =
        in_pieces({.rate = 8000, .channels = 2, .length = length, .pad = "none"}, interleaved, 50);

    FftProblem problem = rfft(length);
    for (std::uint64_t j = 0; j < length; ++j)
        problem.window.push_back(std::pow(std::sin(std::numbers::pi * j / length), 2));
    problem.store = {.value = Value::power, .logarithm = Logarithm{}};
    const Rows rows{.frames = 59, .channels = 2, .hop = 16, .channel_stride = samples};
    REQUIRE(levels.size() == 59 * 2 * 33);
    CHECK(reference::compare(problem, rows, bytes_of(planes), bytes_of(levels)).relative_error < 1e-6);
}

TEST_CASE("a frame comes out of the push that completes it") {
    const Floats samples = noise(64);
    Spectrogram spectrogram(shared_context(), {.rate = 8000, .length = 64});
    CHECK(spectrogram.width() == 33);
    CHECK(spectrogram.push(std::span(samples).first(31)).empty());
    CHECK(spectrogram.push(std::span(samples).first(1)).size() == 33);
    CHECK(spectrogram.push(samples).size() == 4 * 33);
    CHECK(spectrogram.finish().size() == 2 * 33);
    CHECK_THROWS_AS(spectrogram.push(samples), UsageError);
}

TEST_CASE("a preset mixes, resamples and floors, whatever the sizes of the pieces") {
    const SpectrogramSettings settings{.rate = 48000, .channels = 2, .preset = "whisper"};
    const Floats second = noise(2 * 48000);
    const Floats features = in_pieces(settings, second, 1 << 20);
    CHECK(features.size() == 100 * 80);
    CHECK(in_pieces(settings, second, 700) == features);
}

TEST_CASE("bad settings and samples are refused") {
    for (const SpectrogramSettings& settings :
         std::vector<SpectrogramSettings>{{},
                                          {.rate = 8000, .channels = 0},
                                          {.rate = 8000, .preset = "unheard of"},
                                          {.rate = 8000, .length = 64, .window_length = 65},
                                          {.rate = 8000, .hop = 0},
                                          {.rate = 8000, .window = "round"},
                                          {.rate = 8000, .pad = "edge"}}) {
        CHECK_THROWS_AS(Spectrogram(shared_context(), settings), UsageError);
    }
    Spectrogram stereo(shared_context(), {.rate = 8000, .channels = 2, .length = 64});
    CHECK_THROWS_AS(stereo.push(Floats(3)), UsageError);
    CHECK_THROWS_AS(stereo.push(Floats{0, NAN}), Error);
    CHECK_THROWS_AS(stereo.finish(), Error);
}

TEST_CASE("a spectrogram can be moved, and dropped unfinished") {
    Spectrogram first(shared_context(), {.rate = 8000, .length = 64});
    CHECK(first.push(noise(20)).empty());
    Spectrogram second(shared_context(), {.rate = 8000, .length = 64});
    second = std::move(first);
    CHECK(second.push(noise(20)).size() == 33);
}

}  // namespace
}  // namespace fftpipe::test
