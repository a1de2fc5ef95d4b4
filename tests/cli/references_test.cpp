// Results against those that other libraries gave: see make_references.py.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

/// In decibels. Rounding in f32 moves the quietest bands by up to a fifth of this.
constexpr double level_tolerance = 0.01;
/// The same, in natural logarithms of power.
constexpr double ln_tolerance = 0.0023;

struct ReferenceShell : Shell {
    ReferenceShell() {
        const std::filesystem::path source = FFTPIPE_SOURCE_FOLDER;
        std::filesystem::copy(source / "tests/data/references", path(""));
        std::filesystem::copy(source / "data/sample.flac", path(""));
    }

    /// The largest difference of any one value, so that quiet bands count as much as loud ones.
    double distance(const std::string& arguments, const std::string& reference) const {
        return distance(NpyFile::parse(run("fftpipe " + arguments + " --to npy").out), reference);
    }

    double distance(const NpyFile& found, const std::string& reference) const {
        const NpyFile expected = NpyFile::parse(read(reference));
        REQUIRE(found.type == expected.type);
        REQUIRE(found.shape == expected.shape);
        REQUIRE(found.numbers.size() == expected.numbers.size());
        REQUIRE(!found.fortran_order);
        double largest = 0;
        for (std::size_t i = 0; i < expected.numbers.size(); ++i) {
            const double value = found.numbers[i];
            if (std::isnan(value)) return INFINITY;
            largest = std::max(largest, std::abs(value - expected.numbers[i]));
        }
        return largest;
    }
};

TEST_CASE_FIXTURE(ReferenceShell, "the librosa preset matches librosa, with and without resampling") {
    CHECK(distance("spectrogram sample.flac --start 0.6 --duration 1 --preset librosa", "librosa.npy") <
          level_tolerance);
    CHECK(distance("spectrogram excerpt.wav --preset librosa", "librosa_resampled.npy") < level_tolerance);
}

TEST_CASE_FIXTURE(ReferenceShell, "the torchaudio preset matches torchaudio") {
    // Some bands lie 100 dB under their frame's peak, where torchaudio's own rounding reaches 0.015 dB.
    CHECK(distance("spectrogram excerpt.wav --preset torchaudio", "torchaudio.npy") < 0.05);
}

TEST_CASE_FIXTURE(ReferenceShell, "the whisper preset matches Whisper") {
    constexpr double decibels_a_unit = 40;
    CHECK(distance("spectrogram excerpt.wav --preset whisper", "whisper.npy") * decibels_a_unit <
          level_tolerance);
}

TEST_CASE_FIXTURE(ReferenceShell, "the kaldi preset matches Kaldi") {
    const std::string kaldi = "spectrogram excerpt.wav --preset kaldi ";
    CHECK(distance(kaldi, "kaldi.npy") < ln_tolerance);
    CHECK(distance(kaldi + "--window hamming --win-length 10ms", "kaldi_hamming.npy") < ln_tolerance);
    // The lifter multiplies by up to 12.
    CHECK(distance(kaldi + "--mfcc 13", "kaldi_mfcc.npy") < 12 * ln_tolerance);
}

TEST_CASE_FIXTURE(ReferenceShell, "the presets of speech and audio models match their libraries") {
    const std::string preset = "spectrogram excerpt.wav --preset ";
    CHECK(distance(preset + "hifigan --force-rate 22050", "hifigan.npy") < ln_tolerance);
    CHECK(distance(preset + "vocos --force-rate 24000", "vocos.npy") < ln_tolerance);
    CHECK(distance(preset + "vggish", "vggish.npy") < ln_tolerance);
    CHECK(distance(preset + "nemo", "nemo.npy") < ln_tolerance);
    CHECK(distance(preset + "lhotse", "lhotse.npy") < ln_tolerance);
    // An odd number of frames.
    CHECK(distance(preset + "w2v-bert --duration 0.7425", "w2v-bert.npy") < ln_tolerance);
    CHECK(distance(preset + "torchaudio --mfcc 40", "torchaudio_mfcc.npy") < level_tolerance);

    NpyFile ast = NpyFile::parse(run("fftpipe " + preset + "ast --to npy").out);
    REQUIRE(ast.shape == Shape{1024, 128});
    const float last = ast.numbers.back();
    ast.numbers.resize((ast.shape.front() = 80) * 128);
    CHECK(distance(ast, "ast.npy") < ln_tolerance);
    CHECK(ast.numbers.back() == last);
}

TEST_CASE_FIXTURE(ReferenceShell, "--mel-scale and --mel-norm match librosa") {
    const std::string bands = "spectrogram excerpt.wav -n 400 --hop 200 --mel 40 ";
    CHECK(distance(bands + "--mel-scale htk", "mel_scale_htk.npy") < level_tolerance);
    CHECK(distance(bands + "--mel-norm none", "mel_norm_none.npy") < level_tolerance);
}

TEST_CASE_FIXTURE(ReferenceShell, "--mfcc with --top-db matches librosa") {
    // Resampling leaves the highest bands empty, so the floor decides their level.
    CHECK(distance("spectrogram excerpt.wav --resample 22050 --mfcc 13 --top-db 80", "mfcc.npy") <
          level_tolerance);
}

TEST_CASE_FIXTURE(ReferenceShell, "psd --detrend matches SciPy") {
    CHECK(distance("psd excerpt.wav -n 400 --detrend", "psd_detrend.npy") < level_tolerance);
}

}  // namespace
}  // namespace fftpipe::test
