#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

#include "api/support.hpp"
#include "fftpipe/commands.hpp"
#include "scratch_folder.hpp"

namespace fftpipe::test {
namespace {

struct Remarks : Reporter {
    void warning(const std::string& message) override { warnings += message; }
    std::string warnings;
};

struct SignalFolder : ScratchFolder {
    std::string save(const std::string& name, const std::vector<float>& samples) const {
        return write(name, {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)});
    }
};

TEST_CASE_FIXTURE(SignalFolder, "a job reads a file into an array") {
    const Array spectrum = make_job(FftSettings{.real = true}, {.rate = 8})
                               .compute(shared_context(), save("a.f32", {1, 2, 3, 4}));
    CHECK((spectrum.complex && spectrum.scalar == Scalar::f32 && spectrum.rate == 8));
    CHECK(spectrum.shape == std::vector<std::uint64_t>{3});
    const std::vector<float> found = numbers_of<float>(spectrum.bytes), exact{10, 0, -2, 2, -2, 0};
    REQUIRE(found.size() == exact.size());
    for (std::size_t i = 0; i < exact.size(); ++i) CHECK(found[i] == doctest::Approx(exact[i]));
}

TEST_CASE("a job reads an array in place, whatever its strides") {
    const Job rfft = make_job(FftSettings{.real = true});
    const auto spectra = [&](const ArrayView& view) {
        return numbers_of<float>(rfft.compute(shared_context(), view).bytes);
    };
    const float rows[] = {1, 2, 3, 5};
    CHECK(spectra({.data = rows, .shape = {2, 2}}) == std::vector<float>{3, 0, -1, 0, 8, 0, -2, 0});
    CHECK(spectra({.data = rows + 3, .shape = {2}, .strides = {-2}}) == std::vector<float>{7, 0, 3, 0});
    const std::int16_t samples[] = {16384, 8192};
    CHECK(spectra({samples, Scalar::s16, false, {2}}) == std::vector<float>{0.75, 0, 0.25, 0});
    CHECK_THROWS_AS(spectra({.data = rows, .shape = {2, 2}, .strides = {1}}), UsageError);
    CHECK_THROWS_AS(spectra({.data = rows, .shape = {0}}), UsageError);
}

TEST_CASE_FIXTURE(SignalFolder, "stft and istft go there and back, and an array has librosa's shape") {
    const std::vector<float> signal = noise(2 * 500);
    const Job stft = make_job(StftSettings{.frames = {.n = 64}}, {.channels = 2});
    const Array spectra = stft.compute(shared_context(), save("a.f32", signal));
    CHECK(spectra.shape == std::vector<std::uint64_t>{2, 33, 32});
    CHECK(spectra.strides == std::vector<std::uint64_t>{33, 1, 66});
    stft.write(shared_context(), *this / "a.f32", *this / "a.npy");
    const std::vector<float> back =
        numbers_of<float>(make_job(IstftSettings{}).compute(shared_context(), *this / "a.npy").bytes);
    REQUIRE(back.size() == signal.size());
    for (std::size_t i = 0; i < back.size(); ++i) CHECK(std::abs(back[i] - signal[i]) < 1e-5);
}

TEST_CASE_FIXTURE(SignalFolder, "psd gives calibrated bands for each part") {
    std::vector<float> tone(2400);
    for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(std::numbers::pi * i / 4);
    const PsdSettings psd{.fmin = 500, .levels = {.gain = 10}, .every = 0.1, .bands = "octave"};
    const Array levels = make_job(psd, {.rate = 8000}).compute(shared_context(), save("a.f32", tone));
    CHECK(levels.shape == std::vector<std::uint64_t>{3, 3});
    CHECK(numbers_of<float>(levels.bytes).at(7) == doctest::Approx(10 * std::log10(5)));
}

TEST_CASE_FIXTURE(SignalFolder, "psd lists tones, and spectrogram draws") {
    std::vector<float> tone(640);
    for (std::size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(std::numbers::pi * i / 4) / 2;
    const Job peaks = make_job(PsdSettings{.n = 64, .peaks = 1}, {.rate = 80});
    peaks.write(shared_context(), save("a.f32", tone), *this / "a.csv");
    CHECK(read("a.csv") == "frequency_hz,amplitude,amplitude_dbfs\n10.000,0.5,-6.02\n");
    CHECK_THROWS_AS(peaks.compute(shared_context(), *this / "a.f32"), UsageError);
    make_job(SpectrogramSettings{.length = 64, .plot = {.size = {40, 30}}})
        .write(shared_context(), *this / "a.f32", *this / "a.png");
    CHECK(read("a.png").starts_with("\x89PNG"));
}

TEST_CASE_FIXTURE(SignalFolder, "the library has the filters, with names in any case and lengths as times") {
    const std::string x = save("x.f32", {1, 2, 3});
    const std::string h = save("h.f32", {1, -1});
    const auto check = [&](const Job& job, const std::vector<float>& exact) {
        const std::vector<float> found = numbers_of<float>(job.compute(shared_context(), x).bytes);
        REQUIRE(found.size() == exact.size());
        for (std::size_t i = 0; i < exact.size(); ++i) CHECK(std::abs(found[i] - exact[i]) < 1e-5);
    };
    check(make_job(ConvolveSettings{.with = h, .mode = "Same"}), {1, 1, 1});
    check(make_job(CorrelateSettings{.with = h}), {-1, -1, -1, 3});
    check(make_job(FilterSettings{.pass = FrequencyBand{.low = 0}, .gain = 20}), {10, 20, 30});
    check(make_job(TransferSettings{.with = x, .window = "RECT", .seconds = {.n = 0.5}}, {.rate = 4}),
          {1, 0, 1, 0});
    CHECK_THROWS_WITH_AS(make_job(ConvolveSettings{}), doctest::Contains("`with`"), UsageError);
    CHECK_THROWS_AS(make_job(PsdSettings{.n = 64, .seconds = {.n = 1}}), UsageError);
}

TEST_CASE_FIXTURE(SignalFolder, "the library warns, guards its input, and names settings rather than flags") {
    const std::string input = save("a.f32", noise(500));
    Remarks remarks;
    make_job(SpectrogramSettings{.rate = 8000, .length = 64, .mel = 60})
        .compute(shared_context(), input, &remarks);
    CHECK(remarks.warnings.find("lower `mel`") != std::string::npos);
    CHECK_THROWS_AS(make_job(FftSettings{}, {.to = "raw"}).write(shared_context(), input, input), UsageError);
    CHECK_THROWS_WITH_AS(make_job(PsdSettings{.hop = 0}), doctest::Contains("`hop`"), UsageError);
    CHECK_THROWS_WITH_AS(make_job(FftSettings{.norm = "unit"}), doctest::Contains("ortho"), UsageError);
    CHECK_THROWS_AS(make_job(SpectrogramSettings{.fmin = NAN}), UsageError);
    CHECK_THROWS_AS(make_job(IstftSettings{}, {.mono = true}), UsageError);
}

}  // namespace
}  // namespace fftpipe::test
