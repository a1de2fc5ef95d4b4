#include <cmath>

#include "inputs.hpp"
#include "io/formats/input_formats.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

TEST_CASE("raw integers scale to one") {
    const std::string bytes("\x00\x80\xFF\x7F", 4);
    CHECK(read_input(bytes, {.from = "u8"}).values == std::vector{-1.0, 0.0, 127 / 128.0, -1 / 128.0});
    CHECK(read_input(bytes, {.from = "s8"}).values == std::vector{0.0, -1.0, -1 / 128.0, 127 / 128.0});
    CHECK(read_input(bytes, {.from = "cs16"}).values == std::vector{-1.0, 32767 / 32768.0});
    CHECK(read_input(bytes, {.from = "s32", .f64 = true}).values == std::vector{0x7FFF8000 / 0x1p31});
    const Reading radio = read_input(bytes, {.from = "cu8"});
    CHECK(radio.values == std::vector{-127.5 / 128, 0.5 / 128, 127.5 / 128, -0.5 / 128});
    CHECK(radio.info.array.type == SampleType{Scalar::s16, true});
}

TEST_CASE("raw input is named by --from or its extension, and never guessed") {
    const ScratchFolder folder;
    const std::string bytes = bytes_of(std::vector<float>{1, 2, 3, 4});
    const Reading reading = read_path(folder.write("a.CF32", bytes), {.channels = 2, .rate = 10});
    CHECK(reading.values == std::vector<double>{1, 2, 3, 4});
    CHECK(reading.info.array.sizes() == std::vector<std::uint64_t>{1, 2});
    CHECK(reading.info.array.rate == 10);
    CHECK(read_input(bytes).failure() == Contains("`from`"));
    CHECK(read_input(bytes, {.from = "f24"}).failure() == Contains("f24"));
    // Quiet 16-bit samples look like MPEG Layer I.
    CHECK(read_input(bytes_of(std::vector<std::int16_t>{-1, 0}) + std::string(9000, '\1')).failure() ==
          Contains("`from`"));
    CHECK(has_signal_extension("a/b.FLAC"));
    CHECK(has_signal_extension("b.cu8"));
    CHECK(is_signal_file(folder.write("b.ts", "\x47\x40\x11\x10")));
    CHECK_FALSE(is_signal_file(folder.write("b.ts", "let rate = 8000;")));
    CHECK_FALSE(is_signal_file("b.sigmf-data"));
}

TEST_CASE("faults of raw input are named") {
    const std::string bytes = bytes_of(std::vector<float>{1, 2, 3, NAN});
    CHECK(read_input(bytes, {.from = "f32"}).failure() == Contains("sample 3"));
    CHECK(read_input("", {.from = "f32"}).failure() == Contains("no samples"));
    CHECK(read_input(bytes, {.from = "u8", .channels = 1 << 20}).failure() == Contains("65536"));
    const Reading cut = read_input(bytes.substr(0, 11), {.from = "f32"});
    CHECK(cut.values == std::vector<double>{1, 2});
    CHECK(cut.warned("3 bytes"));
    CHECK(read_input(wav_file(bytes), {.from = "cf32"}).failure() == Contains("its header says WAV"));
    CHECK(read_input(std::string(512, '\0').replace(257, 5, "ustar")).failure() == Contains("tar -xf"));
    CHECK(read_input("NIST_1A\n   1024\nsample_coding -s27 ulaw,embedded-shorten-v2.00\n").failure() ==
          Contains("sph2pipe"));
    CHECK(read_path("/").failure() == Contains("folder"));
    CHECK(read_path("/no/such.wav").failure() == Contains("/no/such.wav"));
}

TEST_CASE("SigMF gives the type, the rate and the centre frequency") {
    const ScratchFolder folder;
    const std::string data = folder.write("a.sigmf-data", std::string("\x40\x00\xC0\x00", 4));
    const std::string meta =
        folder.write("a.sigmf-meta", R"({"global": {"core:datatype": "ci16_be", "core:sample_rate": 2e6},
        "captures": [{"core:frequency": 1e9}], "annotations": [{"core:sample_start": 0}]})");
    for (const std::string& path : {meta, data}) {
        const Reading reading = read_path(path);
        CHECK(reading.values == std::vector{0.5, -0.5});
        CHECK(reading.info.array.type.complex);
        CHECK(reading.info.array.rate == 2e6);
        CHECK(reading.info.array.centre_frequency == 1e9);
    }
    CHECK(read_path(meta, {.rate = 1e6}).failure() == Contains("`resample`"));

    folder.write(
        "a.sigmf-meta",
        R"({"global": {"core:datatype": "ri8", "core:trailing_bytes": 1}, "captures": [{"core:header_bytes": 2}]})");
    CHECK(read_path(meta).values == std::vector{-0.5});
    folder.write("a.sigmf-meta", R"({"global": {"core:datatype": "cq7"}})");
    CHECK(read_path(meta).failure() == Contains("cq7"));
    folder.write("a.sigmf-meta", "{");
    CHECK(read_path(data).failure() == Contains("a.sigmf-meta: this is not valid SigMF"));
}

TEST_CASE("each SigMF capture has its own header and frequency") {
    const ScratchFolder folder;
    folder.write("a.sigmf-data", "H\x10\x20HHH\x30\x40T");
    const std::string meta = folder.write("a.sigmf-meta", R"({
        "global": {"core:datatype": "ri8", "core:sample_rate": 1, "core:trailing_bytes": 1},
        "captures": [{"core:sample_start": 0, "core:header_bytes": 1, "core:frequency": 100},
                     {"core:sample_start": 2, "core:header_bytes": 3, "core:frequency": 433}]})");
    const Reading whole = read_path(meta);
    CHECK(whole.values == std::vector{0.125, 0.25, 0.375, 0.5});
    CHECK(whole.warned("retuned from 100 to 433 Hz"));
    const Reading first = read_path(meta, {}, {.duration = 2});
    const Reading second = read_path(meta, {}, {.start = 3});
    CHECK(first.info.array.centre_frequency == 100);
    CHECK(second.info.array.centre_frequency == 433);
    CHECK(second.values == std::vector{0.5});
    CHECK(first.warnings + second.warnings == "");
}

TEST_CASE("the files that an input reads are known beforehand") {
    using Files = std::vector<std::string>;
    const ScratchFolder folder;
    CHECK(files_read_for("a.wav") == Files{"a.wav"});
    CHECK(files_read_for("a.npy") == Files{"a.npy", "a.npy.json"});
    CHECK(files_read_for("/no/a.SigMF-Data") == Files{"/no/a.SigMF-Data", "/no/a.SigMF-Meta"});
    const std::string data = folder.write("a.sigmf-data", "\x40");
    const std::string meta = folder.write("a.SIGMF-META", "{");
    CHECK(files_read_for(meta) == Files{meta, data});
    const std::string dataset = folder.write("b.iq", "\xC0");
    folder.write("a.SIGMF-META", R"({"global": {"core:datatype": "ri8", "core:dataset": "../b.iq"}})");
    CHECK(files_read_for(data) == Files{data, meta, dataset});
    CHECK(read_path(meta).values == std::vector{-0.5});
}

TEST_CASE("a live pipe gives what has arrived, in whole samples") {
    Reporter quiet;
    std::array<std::byte, 4096> buffer{};
    const std::string samples = bytes_of(stereo_tones(10));
    const auto check = [&](const InputOptions& options, const std::string& start, std::size_t whole_bytes,
                           const std::string& rest) {
        TestPipe pipe;
        pipe.send(start);
        const auto source = FileEntry(pipe.path()).open(options, quiet);
        CHECK(source->read(buffer) == whole_bytes);
        pipe.send(rest);
        CHECK(source->read(buffer) == source->info().array.step_bytes());
    };
    check({.from = "cs16"}, samples + "1", 40, "234");
    check({.from = "cu8"}, samples + "1", 80, "2");
    check({}, stereo_wav_header(0xFFFFFFFF, 0xFFFFFFFF) + samples + "1", 40, "234");
    check({}, "0.125\r\n0.250\r\n0.375\r\n0.", 24, "5\r\n");
}

}  // namespace
}  // namespace fftpipe::test
