// Results against those that librosa, torchaudio, Whisper, Kaldi and SciPy gave: see make_references.py.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

/// In decibels. Rounding in f32 moves the quietest bands by up to a fifth of this.
constexpr double level_tolerance = 0.01;

struct ReferenceShell : Shell {
    ReferenceShell() {
        const std::filesystem::path source = FFTPIPE_SOURCE_FOLDER;
        std::filesystem::copy(source / "tests/data/references", path(""));
        std::filesystem::copy(source / "data/sample.flac", path(""));
    }

    /// The largest difference of any one value, so that quiet bands count as much as loud ones.
    double distance(const std::string& arguments, const std::string& reference) const {
        const NpyFile found = NpyFile::parse(run("fftpipe " + arguments + " --to npy").out);
        const NpyFile expected = NpyFile::parse(read(reference));
        REQUIRE(found.type == expected.type);
        REQUIRE(found.shape == expected.shape);
        REQUIRE(found.numbers.size() == expected.numbers.size());
        const std::size_t rows = found.shape.front();
        const std::size_t columns = found.numbers.size() / rows;
        double largest = 0;
        for (std::size_t i = 0; i < expected.numbers.size(); ++i) {
            const double value = found.numbers[found.fortran_order ? i % columns * rows + i / columns : i];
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
    const double decibels_a_unit = 10 / std::log(10);
    CHECK(distance("spectrogram excerpt.wav --preset kaldi", "kaldi.npy") * decibels_a_unit <
          level_tolerance);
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
