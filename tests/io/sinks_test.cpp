#include <sndfile.h>

#include "io/arrays.hpp"
#include "io/formats/audio/audio_writer.hpp"

namespace fftpipe::test {
namespace {

std::string csv_of(const ArrayInfo& array, const std::vector<float>& numbers) {
    const ScratchFolder folder;
    write_array({folder / "a.csv"}, array, numbers, Length::known, 100);
    return folder.read("a.csv");
}

ArrayInfo one_spectrum(std::uint64_t length, std::optional<double> rate) {
    return {.dimensions = {{Role::frame, 1}, {Role::channel, 1}, {Role::bin, length}},
            .numpy_order = {2},
            .rate = rate,
            .parameters = TransformParameters{.axes = {0}, .lengths = {length}, .input_sizes = {length}},
            .value_name = "db"};
}

struct DecodedAudio {
    explicit DecodedAudio(const std::string& path) {
        SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
        REQUIRE(file != nullptr);
        samples.resize(std::min<sf_count_t>(info.frames, 100) * info.channels);
        samples.resize(sf_read_float(file, samples.data(), static_cast<sf_count_t>(samples.size())));
        sf_close(file);
    }

    SF_INFO info{};
    std::vector<float> samples;
};

OutputFormat choose_format(const OutputOptions& output) {
    return FileDestination(output.path).format_for({output.format, output.bits});
}

TEST_CASE("the format is the stated one, else the extension's, and is never guessed for a file") {
    CHECK(choose_format({"a.NPY"}) == OutputFormat::npy);
    CHECK(choose_format({"a.cf32"}) == OutputFormat::raw);
    CHECK(choose_format({"a.npy", OutputFormat::csv}) == OutputFormat::csv);
    CHECK(FileDestination("/dev/null").format_for({.on_pipe = OutputFormat::csv}) == OutputFormat::csv);
    CHECK_THROWS_AS(choose_format({"a.mp3"}), UsageError);
    CHECK_THROWS_AS(choose_format({"/dev/tty", OutputFormat::npy}), UsageError);
    CHECK_THROWS_AS(choose_format({.path = "a.npy", .bits = 16}), UsageError);
    CHECK(failure_of([] { write_array({"a.cf32"}, mono_or_more(1, 1), {0}); }) ==
          doctest::Contains("type is f32"));
}

TEST_CASE("raw signals are interleaved, whichever way they flow") {
    const ScratchFolder folder;
    const ArrayInfo planar{.dimensions = {{Role::channel, 2}, {Role::sample, 3}}, .numpy_order = {0, 1}};
    write_array({folder / "a.raw"}, planar, counting_numbers(planar));
    CHECK(numbers_in<float>(folder.read("a.raw")) == std::vector<float>{0, 3, 1, 4, 2, 5});
    write_array({folder / "a.raw"}, stft_array(4, 2), counting_numbers(stft_array(4, 2)));
    CHECK(numbers_in<float>(folder.read("a.raw")) == counting_numbers(stft_array(4, 2)));
}

TEST_CASE("CSV has NumPy's frequencies and the shortest numbers") {
    CHECK(csv_of(one_spectrum(4, 8), {0.1F, 1e-20F, -3, 4}) ==
          "frequency_hz,db\n0,0.1\n2,1e-20\n-4,-3\n-2,4\n");
    ArrayInfo shifted = one_spectrum(3, 3);
    shifted.parameters->shift = true;
    shifted.centre_frequency = 1e6;
    CHECK(csv_of(shifted, {-0.0F, 2, 3}) == "frequency_hz,db\n999999,0\n1000000,2\n1000001,3\n");
    ArrayInfo block = one_spectrum(2, std::nullopt);
    block.type = {Scalar::f16, true};
    block.layout = Layout::block;
    CHECK(csv_of(block, {1, 2, 3, 4}) == "frequency_cycles_per_sample,re,im\n0,1,3\n-0.5,2,4\n");
    CHECK(csv_of(mono_or_more(2, 2, 4), {1, 2, 3, 4}) ==
          "channel,time_s,value\n1,0,1\n2,0,2\n1,0.25,3\n2,0.25,4\n");
    const std::string frames = csv_of(stft_array(2000, 2), counting_numbers(stft_array(2000, 2)));
    CHECK(frames.starts_with("channel,frame,frequency_hz,re,im\n1,0,0,0,1\n1,0,1000,2,3\n"));
    CHECK(frames.ends_with("\n2,1999,4000,39998,39999\n"));
    CHECK(std::count(frames.begin(), frames.end(), '\n') == 20001);
    // In one write, its lines are formatted on all cores.
    const ScratchFolder folder;
    write_array({folder / "a.csv"}, stft_array(2000, 2), counting_numbers(stft_array(2000, 2)), Length::known,
                2000);
    CHECK((folder.read("a.csv") == frames));
}

TEST_CASE("a heading from a stream stays one plain cell") {
    ArrayInfo array = one_spectrum(1, 1);
    array.value_name = "=a,\"b\"\n";
    CHECK(csv_of(array, {1}) == "frequency_hz,_=a__b__\n0,1\n");
}

TEST_CASE("float WAV keeps every value, in a file and through a pipe") {
    const ScratchFolder folder;
    const std::vector<float> samples{0.1F, -7, 3, 1e-9F, 0, 1};
    write_array({folder / "a.wav"}, mono_or_more(3, 2), samples, Length::unknown, 1);
    const DecodedAudio decoded(folder / "a.wav");
    CHECK(decoded.samples == samples);
    CHECK(decoded.info.channels == 2);
    CHECK(decoded.info.samplerate == 8000);
    const OutputOptions pipe{folder / "fifo", OutputFormat::wav};
    CHECK(write_to_fifo(pipe, mono_or_more(3, 2), samples, Length::known) == folder.read("a.wav"));
    const std::string open_ended = write_to_fifo(pipe, mono_or_more(3, 2), samples, Length::unknown);
    CHECK(DecodedAudio(folder.write("b.wav", open_ended)).samples == samples);
}

TEST_CASE("integer audio is rounded and clamped, and clipping is reported") {
    const ScratchFolder folder;
    for (const std::string name : {"a.wav", "a.flac"}) {
        for (const int bits : {16, 24}) {
            const float unit = 1.0F / static_cast<float>(1 << (bits - 1));
            const std::vector<float> samples{0.6F * unit, -0.6F * unit, 0.4F * unit, 1, -1, 1.5, -1e30F};
            WarningLog log;
            write_array({.path = folder / name, .bits = bits}, mono_or_more(7, 1), samples, Length::unknown,
                        3, &log);
            CHECK(DecodedAudio(folder / name).samples ==
                  std::vector<float>{unit, -unit, 0, 1 - unit, -1, 1 - unit, -1});
            CHECK(log.text.find("2 samples were clipped") != std::string::npos);
            const OutputOptions pipe{folder / "fifo", choose_format({name}), bits};
            CHECK(write_to_fifo(pipe, mono_or_more(7, 1), samples, Length::known) == folder.read(name));
        }
    }
}

TEST_CASE("a WAV file past 4 GiB is RF64") {
    const ScratchFolder folder;
    constexpr std::uint64_t length = 600'000'000;
    const std::string header = wav_header({48000, 2, 32}, length);
    CHECK(header.size() == wav_header({48000, 2, 32}, unknown_size).size());
    std::filesystem::resize_file(folder.write("a.wav", header), header.size() + 8 * length);
    CHECK(DecodedAudio(folder / "a.wav").info.frames == length);
}

TEST_CASE("audio refuses what it cannot hold, and leaves no file") {
    const ScratchFolder folder;
    const auto refusal_of = [&](const ArrayInfo& array) {
        return failure_of([&] { write_array({folder / "a.flac"}, array, counting_numbers(array)); });
    };
    CHECK(refusal_of(stft_array(2, 1)) == doctest::Contains("spectra"));
    CHECK(refusal_of(mono_or_more(2, 1, std::nullopt)) == doctest::Contains("`rate`"));
    CHECK(refusal_of(mono_or_more(2, 9)) == doctest::Contains("8 channels"));
    CHECK(folder.names().empty());
}

}  // namespace
}  // namespace fftpipe::test
