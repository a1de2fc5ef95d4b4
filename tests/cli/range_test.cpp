// Values at the ends of what their type can hold.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

std::vector<float> scaled_noise(float scale, std::size_t count = 2048) {
    std::vector<float> samples = white_noise(count);
    for (float& sample : samples) sample *= scale;
    return samples;
}

TEST_CASE_FIXTURE(Shell, "decibels have librosa's floor for audio and mel bands only") {
    write("one.f32", scaled_noise(1));
    write("nano.f32", scaled_noise(1e-9F));
    for (const std::string command : {"fft -n 64 --value db", "stft -n 64 --value db", "spectrogram -n 64"}) {
        std::vector<float> levels = numbers_of<float>(run("fftpipe " + command + " nano.f32").out);
        for (float& level : levels) level += 180;
        CHECK(relative_error(levels, numbers_of<float>(run("fftpipe " + command + " one.f32").out)) < 1e-4);
        const Outcome floored = run("fftpipe " + command + " nano.f32 --floor 1e-10");
        CHECK(std::ranges::max(numbers_of<float>(floored.out)) == doctest::Approx(-100));
        CHECK(mentions(floored.err, "floor"));
    }
    CHECK(mentions(run("fftpipe spectrogram nano.f32 -n 64 --rate 8000 --mel 4").err, "--floor"));
    const Outcome silence = run("head -c 512 /dev/zero | fftpipe spectrogram --from s16 -n 64");
    CHECK(numbers_of<float>(silence.out).at(0) == doctest::Approx(-100));
    CHECK(silence.err.empty());
    CHECK(mentions(refused("fftpipe fft one.f32 --floor 1", 2), "--value db"));
}

TEST_CASE_FIXTURE(Shell, "an overflow is an error, also behind a floor or a maximum") {
    std::vector<float> samples = scaled_noise(1, 8000);
    std::fill_n(samples.begin() + 4000, 99, -3.4028e38F);
    write("a.f32", samples);
    for (const std::string command :
         {"fft -n 64 --value db", "spectrogram -n 64 --mel 4 --top-db 80", "spectrogram --preset kaldi",
          "spectrogram -n 64 --to png", "psd --peaks 1"})
        CHECK(mentions(refused("fftpipe " + command + " a.f32 --rate 16000", 1), "--precision f64"));
}

TEST_CASE_FIXTURE(Shell, "an underflow gives the right value or an error") {
    write("one.f32", scaled_noise(1));
    write("tiny.f32", scaled_noise(1e-25F));
    std::vector<float> magnitudes =
        numbers_of<float>(run("fftpipe fft -n 64 --value magnitude tiny.f32").out);
    for (float& magnitude : magnitudes) magnitude *= 1e25F;
    CHECK(relative_error(magnitudes,
                         numbers_of<float>(run("fftpipe fft -n 64 --value magnitude one.f32").out)) < 1e-6);
    for (const std::string command : {"fft -n 64 --value power", "fft -n 64 --value db", "psd -n 64"})
        CHECK(mentions(refused("fftpipe " + command + " tiny.f32", 1), "--precision f64"));
    CHECK(mentions(refused("echo 1e-60 2e-60 | fftpipe fft --precision f32", 1), "too small"));

    std::vector<float> fading = scaled_noise(1);
    for (std::size_t i = 1024; i < fading.size(); ++i) fading[i] *= 1e-5F;
    write("fading.f32", fading);
    const std::string halves = "fftpipe spectrogram -n 64 --rate 8000 --mel 4 --value power --precision f16 ";
    CHECK(mentions(refused(halves + "fading.f32", 1), "--precision f32"));
    CHECK(run(halves + "one.f32").out.size() == 129 * 4 * 2);
}

TEST_CASE_FIXTURE(Shell, "an array of wide integers keeps its digits") {
    const std::vector<std::int32_t> counts{1 << 30, (1 << 30) + 3};
    write("a.npy",
          NpyFile{.type = "<i4", .shape = {2}, .numbers = numbers_of<float>(std::as_bytes(std::span(counts)))}
              .bytes());
    CHECK(numbers_of<double>(run("fftpipe fft a.npy --to raw").out) ==
          std::vector<double>{0x1p31 + 3, 0, -3, 0});
}

}  // namespace
}  // namespace fftpipe::test
