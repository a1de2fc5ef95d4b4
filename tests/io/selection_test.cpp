#include <cmath>
#include <numbers>

#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

TEST_CASE("channels are picked and averaged, complex ones too") {
    const std::string bytes = bytes_of(std::vector<float>{1, 2, 3, 4, 5, 9, 7, 8, 9, 10, 11, 15});
    const auto values = [&](const char* type, std::uint32_t channels, const Selection& selection) {
        return read_input(bytes, {.from = type, .channels = channels}, selection).values;
    };
    CHECK(values("f32", 3, {.channel = 3}) == std::vector<double>{3, 9, 9, 15});
    CHECK(values("f32", 3, {.mono = true}) == std::vector<double>{2, 6, 8, 12});
    CHECK(values("f32", 2, {.mono = true}) == std::vector<double>{1.5, 3.5, 7, 7.5, 9.5, 13});
    CHECK(values("cf32", 3, {.channel = 2}) == std::vector<double>{3, 4, 9, 10});
    CHECK(values("cf32", 3, {.mono = true}) == std::vector<double>{3, 5, 9, 11});
    CHECK(read_input(bytes, {.from = "f32"}, {.channel = 2}).failure() == Contains("no channel 2"));
    const std::string odd = wav_file(bytes_of(std::vector<std::int16_t>{1, 2}));
    CHECK(read_input(odd, {}, {.mono = true}).values == std::vector{1.5 / 32768});
}

TEST_CASE("channels that cancel give a warning") {
    std::vector<std::int16_t> samples = stereo_tones(8000);
    CHECK(read_input(wav_file(bytes_of(samples)), {}, {.mono = true}).warnings == "");
    for (std::size_t i = 0; i < samples.size(); i += 2)
        samples[i + 1] = static_cast<std::int16_t>(-samples[i]);
    CHECK(read_input(wav_file(bytes_of(samples)), {}, {.mono = true}).warned("cancel"));
    CHECK(read_input(wav_file(std::string(4000, '\0')), {}, {.mono = true}).warnings == "");
}

TEST_CASE("parts of different rates are each resampled from their own") {
    const std::string slow = wav_file(bytes_of(stereo_tones(8000)));
    const std::string fast = std::string(slow).replace(24, 4, integer_bytes(32000, 4));
    CHECK(read_input(slow + fast).failure() == Contains("`resample`"));
    CHECK(read_input(slow + fast, {}, {.mono = true}).failure() == Contains("`resample`"));
    const auto values = [](const std::string& file, double start, std::optional<double> duration) {
        return read_input(file, {}, {.start = start, .duration = duration, .mono = true, .rate = 16000})
            .values;
    };
    const auto joined = [](std::vector<double> first, const std::vector<double>& second) {
        first.insert(first.end(), second.begin(), second.end());
        return first;
    };
    CHECK(values(slow + fast, 0, {}).size() == 20000);
    CHECK(values(slow + fast, 0, {}) == joined(values(slow, 0, {}), values(fast, 0, {})));
    CHECK(values(slow + fast, 0.5, 0.625) == joined(values(slow, 0.5, {}), values(fast, 0, 0.125)));
    CHECK(values(slow + fast + slow, 1.5, {}) == values(slow, 0.25, {}));
    CHECK(read_input(slow + fast, {}, {.rate = 8000}).values.size() == 2 * 10000);
}

TEST_CASE("a forced rate overrules that of any input") {
    const InputOptions forced{.forced_rate = 80000};
    const std::string file = wav_file(bytes_of(stereo_tones(8000)));
    const Reading reading = read_input(file, forced, {.start = 0.075});
    CHECK(reading.info.array.rate == 80000);
    CHECK(reading.values.size() == 2 * 2000);
    CHECK(read_input("time,volts\n0,1\n0.5,2\n1,3\n", forced).info.array.rate == 80000);
    const ScratchFolder folder;
    write_array({folder / "a.npy"}, stft_array(4, 1), counting_numbers(stft_array(4, 1)));
    CHECK(read_path(folder / "a.npy", forced).info.array.rate == 80000);
}

TEST_CASE("--start and --duration cut at the nearest sample") {
    const std::vector<double> values = at_unit_scale(stereo_tones(8000));
    const std::string file = wav_file(bytes_of(stereo_tones(8000)));
    CHECK(read_input(file, {}, {.start = 0.29, .duration = 0.5}).values ==
          std::vector(&values[2 * 2320], &values[2 * 6320]));
    CHECK(read_input(file, {}, {.start = 0.75, .duration = 9}).values ==
          std::vector(values.begin() + 12000, values.end()));
    CHECK(read_input(file, {}, {.start = 1}).failure() == Contains("1 s long"));
    CHECK(read_input(file, {}, {.duration = 0}).failure() == Contains("`duration`"));
    CHECK(read_input(file.substr(44), {.from = "s16"}, {.start = 1}).failure() == Contains("`rate`"));
}

TEST_CASE("resampling keeps a tone, with librosa's length, whatever the size of the reads") {
    const auto tone = [](std::size_t count, double rate) {
        std::vector<double> values(count);
        for (std::size_t i = 0; i < count; ++i)
            values[i] = std::sin(2 * std::numbers::pi * 440 * static_cast<double>(i) / rate);
        return values;
    };
    const ScratchFolder folder;
    const std::string path = folder.write("tone.f64", bytes_of(tone(20003, 44100)));
    for (const double rate : {8000, 16000, 96000}) {
        const Reading reading = read_path(path, {.rate = 44100}, {.rate = rate});
        REQUIRE(reading.values.size() == static_cast<std::size_t>(std::ceil(20003 * rate / 44100)));
        CHECK(reading.info.array.rate == rate);
        const std::vector<double> expected = tone(reading.values.size(), rate);
        double worst = 0;
        for (std::size_t i = 1000; i + 1000 < expected.size(); ++i)
            worst = std::max(worst, std::abs(reading.values[i] - expected[i]));
        CHECK(worst < 1e-5);
        CHECK(read_path(path, {.rate = 44100}, {.rate = rate}, 3).values == reading.values);
    }
    CHECK(read_input(wav_file(bytes_of(stereo_tones(9001))), {}, {.rate = 11025}).values.size() == 2 * 12405);
    CHECK(read_path(path, {.rate = 44100}, {.rate = 1e12}).failure() == Contains("limits"));
    CHECK(read_path(path, {}, {.rate = 8000}).failure() == Contains("`rate`"));
}

}  // namespace
}  // namespace fftpipe::test
