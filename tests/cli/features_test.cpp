#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/definitions.hpp"
#include "cli/shell.hpp"
#include "dsp/mel.hpp"

namespace fftpipe::test {
namespace {

const std::string of_clip = "fftpipe spectrogram clip.f32 --rate 16000 --to npy ";

/// Half a second of noise, and then as much silence.
std::vector<float> fading_clip() {
    std::vector<float> clip = white_noise(8000);
    clip.resize(16000);
    return clip;
}

NpyFile features(const std::string& options) {
    const Shell shell;
    shell.write("clip.f32", fading_clip());
    return NpyFile::parse(shell.run(of_clip + options).out);
}

std::vector<double> band_powers(const std::vector<float>& frame, const MelBank& bank) {
    const std::vector<float> bins = dft_of_rows(frame, false, frame.size(), frame.size() / 2 + 1);
    std::vector<double> powers;
    for (const Band& band : mel_bands(bank, 16000, frame.size())) {
        double& sum = powers.emplace_back();
        std::size_t bin = band.first_bin;
        for (const double weight : band.weights) {
            sum += weight * std::norm(std::complex<double>(bins[2 * bin], bins[2 * bin + 1]));
            ++bin;
        }
    }
    return powers;
}

TEST_CASE("the whisper preset is log10 of mel power, floored 8 below its peak and rescaled") {
    const NpyFile found = features("--preset whisper");
    REQUIRE(found.shape == Shape{80, 100});
    const std::vector<float> clip = fading_clip();
    std::vector<float> first(400);
    for (int j = 0; j < 400; ++j)
        first[j] = clip[std::abs(j - 200)] * std::pow(std::sin(std::numbers::pi * j / 400), 2);
    const std::vector<double> powers = band_powers(first, {.bands = 80});
    for (std::size_t band = 0; band < 80; ++band) {
        CHECK(std::abs(found.numbers[band * 100] - (std::log10(powers[band]) + 4) / 4) < 1e-4);
    }
    const auto [lowest, highest] = std::minmax_element(found.numbers.begin(), found.numbers.end());
    CHECK(*highest - *lowest == doctest::Approx(2));
}

TEST_CASE("the kaldi preset scales, removes the mean, pre-emphasises and pads each frame") {
    const NpyFile found = features("--preset kaldi");
    REQUIRE(found.shape == Shape{98, 23});
    const std::vector<float> clip = fading_clip();
    const double mean = std::accumulate(clip.begin(), clip.begin() + 400, 0.0) / 400;
    std::vector<float> first(512);
    for (int j = 0; j < 400; ++j) {
        const double emphasised = clip[j] - mean - 0.97 * (clip[std::max(j - 1, 0)] - mean);
        first[j] = 32768 * emphasised * std::pow(std::abs(std::sin(std::numbers::pi * j / 399)), 1.7);
    }
    const std::vector<double> powers = band_powers(first, {23, 20, 8000, MelScale::htk, MelNorm::none, true});
    for (std::size_t band = 0; band < 23; ++band)
        CHECK(std::abs(found.numbers[band] - std::log(powers[band])) < 1e-3);
    CHECK(found.numbers.back() == doctest::Approx(std::log(0x1p-23)));
}

TEST_CASE("an option beside a preset wins") {
    const NpyFile plain = features("-n 400 --hop 200 --pad reflect --mel 80 --top-db 80");
    const NpyFile preset =
        features("--preset librosa --resample 16000 -n 400 --hop 200 --pad reflect --mel 80");
    CHECK(preset.shape == Shape{80, 81});
    CHECK(preset.numbers == plain.numbers);
}

TEST_CASE("the first cepstral coefficient is the scaled sum of the levels") {
    const NpyFile levels = features("-n 400 --mel 80");
    const NpyFile cepstra = features("-n 400 --mel 80 --mfcc 13");
    REQUIRE(cepstra.shape == Shape{13, 161});
    const std::vector<float> frames = swap_axes(levels.numbers, 161);
    const double sum = std::accumulate(frames.begin(), frames.begin() + 80, 0.0);
    CHECK(cepstra.numbers.front() == doctest::Approx(sum / std::sqrt(80)));
}

TEST_CASE("--fmin and --fmax keep the bins between them, on both sides of a complex signal") {
    const Shell shell;
    shell.write("radio.cf32", white_noise(2 * 64));
    const std::string one_frame = "fftpipe spectrogram radio.cf32 --rate 64 -n 64 --pad none --value power ";
    const std::vector<float> all = numbers_of<float>(shell.run(one_frame).out);
    const std::vector<float> kept = numbers_of<float>(shell.run(one_frame + "--fmin -5 --fmax 2.5").out);
    REQUIRE(all.size() == 64);
    CHECK(relative_error(kept, {all.begin() + 27, all.begin() + 35}) < 1e-6);
}

TEST_CASE("mel bands need a rate, warn when empty, and presets refuse integer arrays") {
    const Shell shell;
    shell.write("clip.f32", fading_clip());
    CHECK(mentions(shell.refused("fftpipe spectrogram clip.f32 --mel 80", 2), "--rate"));
    CHECK(
        mentions(shell.run(of_clip + "--preset torchaudio --fmax 8000").err, "4 of 128 mel bands are empty"));
    shell.write("counts.npy", NpyFile{"<i4", {1000}, false, std::vector<float>(1000)}.bytes());
    CHECK(
        mentions(shell.refused("fftpipe spectrogram counts.npy --rate 16000 --preset kaldi", 2), "integer"));
}

TEST_CASE("a preset keeps the rows of an array apart, unless --mono is given") {
    const Shell shell;
    const std::vector<float> clips = white_noise(3200);
    shell.write("stack.npy", NpyFile{.shape = {2, 1600}, .numbers = clips}.bytes());
    shell.write("second.f32", std::vector(clips.begin() + 1600, clips.end()));
    const std::string kaldi = "fftpipe spectrogram --preset kaldi --rate 16000 --to npy ";
    const NpyFile both = NpyFile::parse(shell.run(kaldi + "stack.npy").out);
    REQUIRE(both.shape == Shape{2, 8, 23});
    CHECK(std::vector(both.numbers.begin() + 8 * 23, both.numbers.end()) ==
          NpyFile::parse(shell.run(kaldi + "second.f32").out).numbers);
    CHECK(NpyFile::parse(shell.run(kaldi + "stack.npy --mono").out).shape == Shape{8, 23});
}

}  // namespace
}  // namespace fftpipe::test
