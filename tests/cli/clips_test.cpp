// Steps on a whole clip: --pad-to, --chunk, and those of presets.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

struct ClipShell : Shell {
    NpyFile features(const std::string& arguments) const {
        return NpyFile::parse(run("fftpipe spectrogram --rate 16000 --to npy " + arguments).out);
    }
};

TEST_CASE_FIXTURE(ClipShell, "--pad-to adds zeros to a short signal, and cuts nothing") {
    std::vector<float> clip = white_noise(5000);
    write("short.f32", clip);
    clip.resize(16000);
    write("padded.f32", clip);
    const NpyFile padded = features("padded.f32 --preset whisper");
    CHECK(padded.shape == Shape{80, 100});
    CHECK(features("short.f32 --preset whisper --pad-to 1").numbers == padded.numbers);
    CHECK(features("--from f32 --preset whisper --pad-to 1 < <(cat short.f32)").numbers == padded.numbers);
    CHECK(features("padded.f32 --preset whisper --pad-to 250ms").numbers == padded.numbers);
}

TEST_CASE_FIXTURE(ClipShell, "each piece of --chunk is what that part gives as a clip of its own") {
    const std::vector<std::string> recipes{"--preset whisper",
                                           "--preset nemo",
                                           "--preset w2v-bert",
                                           "--preset lhotse",
                                           "--preset kaldi --mfcc 13",
                                           "--preset hifigan --resample 16000",
                                           "-n 64 --hop 5000 --value magnitude",
                                           "-n 100 --hop 33 --top-db 20 --pad symmetric"};
    for (std::uint64_t seed = 0; seed < 2 * recipes.size(); ++seed) {
        std::mt19937_64 random(seed);
        const std::string& recipe = recipes[seed % recipes.size()];
        const std::uint64_t channels = 1 + random() % 2, piece = 400 + random() % 3000,
                            count = 1 + random() % 3;
        const std::uint64_t samples = count * piece - (seed % 4 == 0 ? 0 : random() % piece);
        INFO(recipe, ": ", channels, " channels of ", samples, " samples, in pieces of ", piece);
        std::vector<float> signal = white_noise(channels * samples, seed);
        const auto save = [&](std::uint64_t first, std::uint64_t length) {
            const auto start = signal.begin() + first * channels;
            write("a.npy",
                  NpyFile{"<f4", {channels, length}, true, {start, start + length * channels}}.bytes());
        };
        save(0, samples);
        const NpyFile pieces =
            features(fmt::format("a.npy {} --chunk {}", recipe, static_cast<double>(piece) / 16000));
        signal.resize(channels * count * piece);
        NpyFile expected;
        for (std::uint64_t index = 0; index < count; ++index) {
            save(index * piece, piece);
            // One piece, since that is in C order even without bands.
            const bool bands = recipe.starts_with("--preset");
            const NpyFile one = features(
                fmt::format("a.npy {} {}", recipe,
                            bands ? "" : fmt::format("--chunk {}", static_cast<double>(piece) / 16000)));
            expected.shape = {one.shape.begin() + (bands ? 0 : 1), one.shape.end()};
            expected.numbers.insert(expected.numbers.end(), one.numbers.begin(), one.numbers.end());
        }
        expected.shape.insert(expected.shape.begin(), count);
        CHECK(pieces.shape == expected.shape);
        CHECK((pieces.numbers == expected.numbers));
    }
}

TEST_CASE_FIXTURE(ClipShell, "--chunk streams from a pipe, and CSV gives the time of each piece") {
    write("a.f32", white_noise(40000));
    CHECK((features("a.f32 --preset whisper --chunk 1").numbers ==
           features("--from f32 --preset whisper --chunk 1 < <(cat a.f32)").numbers));
    const std::string csv =
        run("fftpipe spectrogram a.f32 --rate 16000 -n 400 --mel 2 --start 0.5 --chunk 1 --to csv").out;
    CHECK(csv.starts_with("time_s,frame,frequency_hz,db\n0.5,0,"));
    CHECK(rows_under_header(csv).back().front() == 1.5);
}

TEST_CASE_FIXTURE(ClipShell, "a radio's bytes are padded with true zeros") {
    write("a.cu8", std::string(2 * 64, '\xff'));
    const NpyFile found = features("a.cu8 -n 64 --hop 64 --pad none --value power --pad-to 8ms");
    REQUIRE(found.shape == Shape{64, 2});
    CHECK(std::accumulate(found.numbers.begin() + 64, found.numbers.end(), 0.0) == 0);
}

TEST_CASE_FIXTURE(ClipShell, "--pad-to and --chunk refuse what they cannot do") {
    write("a.f32", white_noise(4000));
    const std::string command = "fftpipe spectrogram a.f32 ";
    CHECK(mentions(refused(command + "--pad-to 1", 2), "--rate"));
    CHECK(mentions(refused(command + "--rate 16k --preset kaldi --chunk 10ms", 2), "too short for a frame"));
    CHECK(mentions(refused(command + "--rate 16k --chunk 100h", 2), "lower --chunk"));
    CHECK(mentions(refused(command + "--rate 16k --chunk 1 --value complex", 2), "real --value"));
    CHECK(mentions(refused(command + "--rate 16k --chunk 1 -o a.png", 2), "for numbers"));
}

TEST_CASE_FIXTURE(ClipShell,
                  "a normalization gives each band of each channel a mean of 0 and a variance of 1") {
    std::vector<float> clips = white_noise(2 * 8000);
    std::fill(clips.begin() + 8000, clips.end(), 0);
    write("a.npy", NpyFile{.shape = {2, 8000}, .numbers = clips}.bytes());
    const NpyFile found = features("a.npy --preset nemo");
    REQUIRE(found.shape == Shape{2, 80, 50});
    for (std::size_t band = 0; band < 2 * 80; ++band) {
        const float* const row = &found.numbers[band * 50];
        CHECK(std::abs(std::accumulate(row, row + 50, 0.0)) < 1e-3);
        // Silence has no variance to divide by.
        CHECK(std::inner_product(row, row + 50, row, 0.0) / 49 ==
              doctest::Approx(band < 80 ? 1 : 0).epsilon(1e-3));
    }
}

TEST_CASE_FIXTURE(ClipShell, "stacked frames keep their channels apart, and zeros complete the last") {
    const std::vector<float> clips = white_noise(2 * 1100);
    write("both.npy", NpyFile{.shape = {2, 1100}, .numbers = clips}.bytes());
    write("second.f32", std::vector(clips.begin() + 1100, clips.end()));
    const NpyFile both = features("both.npy --preset w2v-bert");
    REQUIRE(both.shape == Shape{2, 3, 160});
    CHECK(std::vector(both.numbers.begin() + 480, both.numbers.end()) ==
          features("second.f32 --preset w2v-bert").numbers);
    CHECK(std::vector(both.numbers.end() - 80, both.numbers.end()) == std::vector<float>(80));
}

TEST_CASE_FIXTURE(ClipShell, "a preset that cuts a clip says so, once") {
    write("a.f32", white_noise(24 * 16000));
    const std::string ast = "fftpipe spectrogram a.f32 --rate 16000 --preset ast --to npy ";
    const Outcome cut = run(ast);
    CHECK(NpyFile::parse(cut.out).shape == Shape{1024, 128});
    CHECK(mentions(cut.err, "keeps 1024 of a clip's 2398 frames"));
    CHECK(std::ranges::count(run(ast + "--chunk 12").err, '\n') == 1);
    CHECK(run(ast + "--chunk 10").err.empty());
}

}  // namespace
}  // namespace fftpipe::test
