#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

struct WavSamples {
    std::string bytes = bytes_of(stereo_tones(3000));
    std::vector<double> values = at_unit_scale(stereo_tones(3000));
    std::string file = wav_file(bytes);

    void check_clean(const std::string& input) const {
        const Reading reading = read_input(input);
        CHECK(reading.error + reading.warnings == "");
        CHECK(reading.values == values);
    }
};

TEST_CASE_FIXTURE(WavSamples, "16-bit WAV stays s16, and states its rate") {
    const Reading reading = read_input(file);
    CHECK(reading.values == values);
    CHECK(reading.info.array.type.scalar == Scalar::s16);
    CHECK(reading.info.array.numpy_shape() == std::vector<std::uint64_t>{2, 3000});
    CHECK(read_input(file, {.rate = 8000}).info.array.rate == 8000);
    CHECK(read_input(file, {.rate = 16000}).failure() == Contains("`resample` 16000"));
    CHECK(read_input(file, {.channels = 1}).failure() == Contains("`channel`"));
}

TEST_CASE("wide integers lose nothing in f64") {
    const std::string s32 = wav_file(bytes_of(std::vector<std::int32_t>{0x7FFFFFFF, -1}), 32);
    CHECK(read_input(s32).info.array.type.scalar == Scalar::f32);
    CHECK(read_input(s32, {.f64 = true}).values == std::vector{1 - 0x1p-31, -0x1p-31});
    CHECK(read_input(wav_file("\xFF\xFF\x7F\xFF\xFF\xFF", 24)).values == std::vector{1 - 0x1p-23, -0x1p-23});
    CHECK(read_input(wav_file(bytes_of(std::vector<float>{4, -0.5}), 32, 3)).values ==
          std::vector{4.0, -0.5});
}

TEST_CASE_FIXTURE(WavSamples, "the sizes of streamed and unfinished WAV files are repaired") {
    for (const std::uint64_t size : {0U, 0x7FFFF000U, 0x80000000U, 0xFFFFFFFFU})
        check_clean(stereo_wav_header(size, size) + bytes);
    const Reading stale = read_input(stereo_wav_header(436, 400) + bytes);
    CHECK(stale.values == values);
    CHECK(stale.warned("more samples than its header"));
    // The same goes for the encodings that libsndfile decodes: here, µ-law.
    const std::vector<double> whole = read_input(wav_file(bytes, 8, 7)).values;
    CHECK(whole.size() == bytes.size());
    CHECK(read_input(stereo_wav_header(36, 0, 8, 7) + bytes).values == whole);
    CHECK(read_input(stereo_wav_header(436, 400, 8, 7) + bytes).values == whole);
}

TEST_CASE_FIXTURE(WavSamples, "chunks, tags and padding are not samples") {
    const std::string chunks = riff_chunk("abcd", "odd") + riff_chunk("LIST", std::string(500, 'x'));
    const std::string id3 = std::string("ID3\3\0\0\0\0\0\x0A", 10) + "TIT2 title";
    check_clean(stereo_wav_header(36 + bytes.size() + chunks.size(), bytes.size()) + bytes + chunks);
    check_clean(file.substr(0, 36) + chunks + file.substr(36));
    check_clean(file + riff_chunk("LIST", "INFO and more"));
    check_clean(id3 + file + "TAG" + std::string(125, 'x'));
    check_clean(file + std::string(468, '\0'));
}

TEST_CASE_FIXTURE(WavSamples, "every data chunk is read, and a large chunk of another kind is named") {
    std::string chunks;
    for (std::size_t at = 0; at < bytes.size(); at += 400)
        chunks += riff_chunk("kiwi", "gps") + riff_chunk("data", bytes.substr(at, 400));
    for (const std::uint64_t size : {28 + chunks.size(), std::size_t{0}})
        check_clean(stereo_wav_header(size, 0).substr(0, 36) + chunks);
    const std::string more = riff_chunk("more", std::string(100000, 'x'));
    const Reading reading =
        read_input(stereo_wav_header(36 + bytes.size() + more.size(), bytes.size()) + bytes + more);
    CHECK(reading.values == values);
    CHECK(reading.warned("100000 bytes"));
}

TEST_CASE("24 bits are found at either end of 4 bytes") {
    const std::vector<double> expected{0, 0, 0x123456p-23, -0x123456p-23};
    for (const std::vector<std::int32_t>& stored : {std::vector{0, 0, 0x123456, -0x123456},
                                                    {0, 0, 0x123456, 0x1000000 - 0x123456},
                                                    {0, 0, 0x12345600, -0x12345600}}) {
        CHECK(read_input(wav_file(bytes_of(stored), 32).replace(34, 1, 1, 24)).values == expected);
    }
}

TEST_CASE_FIXTURE(WavSamples, "GUANO gives the rate of a time-expanded recording") {
    for (const std::string fields : {"Samplerate: 80000\n", "TE: 10\n"}) {
        const std::string guano = riff_chunk("guan", "GUANO|Version: 1.0\n" + fields);
        const std::string header = stereo_wav_header(36 + bytes.size() + guano.size(), bytes.size());
        std::string after = header + bytes, before = after;
        check_clean(after.append(guano));
        CHECK(read_input(after).info.array.rate == 80000);
        CHECK(read_input(before.insert(36, guano)).info.array.rate == 80000);
    }
}

TEST_CASE_FIXTURE(WavSamples, "RF64 takes its sizes from ds64") {
    const std::string list = riff_chunk("bext", "after the samples");
    const std::string sizes = integer_bytes(72 + bytes.size() + list.size(), 8) +
                              integer_bytes(bytes.size(), 8) + std::string(12, '\0');
    check_clean("RF64\xFF\xFF\xFF\xFFWAVE" + riff_chunk("ds64", sizes) +
                stereo_wav_header(0, 0xFFFFFFFF).substr(12) + bytes + list);
}

TEST_CASE_FIXTURE(WavSamples, "joined, cut and empty WAV files") {
    CHECK(read_input(file + file).values.size() == 2 * values.size());
    CHECK(read_input(file + wav_file(bytes, 24)).failure() == Contains("parts that differ"));
    const Reading cut = read_input(file.substr(0, 44 + 4003));
    CHECK(cut.values == std::vector(values.begin(), values.begin() + 2000));
    CHECK(cut.warned("ends early"));
    CHECK(read_input(wav_file("")).failure() == Contains("no samples"));
    CHECK(read_input(file.substr(0, 30)).failure() == Contains("before its first sample"));
    CHECK(read_input(file.substr(0, 36) + "junk\xF0\xFF\xFF\xFF" + file.substr(36)).failure() ==
          Contains("64 MiB"));
}

TEST_CASE("a streamed WAV goes on past 4 GiB") {
    constexpr std::uint64_t frames = (std::uint64_t{1} << 30) + 5000;
    const ScratchFolder folder;
    const std::string path = folder.write("long.wav", stereo_wav_header(0xFFFFFFFF, 0xFFFFFFFF));
    std::filesystem::resize_file(path, 44 + 4 * (frames - 1));  // a hole, which takes no space
    std::ofstream(path, std::ios::app) << bytes_of(std::vector<std::int16_t>{16384, -16384});
    const Reading end = read_path(path, {}, {.start = static_cast<double>(frames - 8000) / 8000});
    REQUIRE(end.values.size() == 2 * 8000);
    CHECK(end.values.back() == -0.5);
    CHECK(end.warnings == "");
}

}  // namespace
}  // namespace fftpipe::test
