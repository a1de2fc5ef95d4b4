// Presets as files, and what they do to their input. references_test.cpp has their numbers.
#include <doctest/doctest.h>

#include "cli/shell.hpp"
#include "dsp/presets.hpp"

namespace fftpipe::test {
namespace {

struct PresetShell : Shell {
    PresetShell() { write("a.f32", white_noise(8000)); }

    const std::string command = "fftpipe spectrogram a.f32 --rate 16000 --to npy --preset ";

    NpyFile features(const std::string& options) const { return NpyFile::parse(run(command + options).out); }

    std::string refusal_of(const std::string& json) const {
        write("bad.json", json);
        return refused(command + "bad.json", 2);
    }
};

TEST_CASE_FIXTURE(PresetShell, "each listed preset prints as a file that gives the same numbers") {
    const std::string list = run("fftpipe preset").out;
    for (const std::string& name : preset_names()) {
        CAPTURE(name);
        CHECK(mentions(list, name + "  "));
        run("fftpipe preset " + name + " > mine.json");
        CHECK((features("mine.json").numbers == features(name).numbers));
    }
    CHECK(run("fftpipe preset NeMo").out == preset_text("nemo"));
    CHECK(mentions(refused("fftpipe preset wisper", 2), "whisper"));
}

TEST_CASE_FIXTURE(PresetShell, "each preset runs a specialised program on the built-in device") {
    run("fftpipe stft a.f32 --rate 16000 -p | fftpipe istft --bits 16 -q -o a.wav");
    const auto is_general = [&](const std::string& arguments) {
        return mentions(run("fftpipe spectrogram --device builtin -v -o a.npy " + arguments).err, "general");
    };
    REQUIRE(is_general("a.wav -n 300 --mel 20"));
    // The narrowest instruction set has general programs only.
    if (is_general("a.wav")) return;
    for (const std::string& name : preset_names()) {
        CAPTURE(name);
        CHECK(!is_general("a.wav --preset " + name));
        CHECK(!is_general("a.f32 --rate 44100 --preset " + name));
    }
}

TEST_CASE_FIXTURE(PresetShell, "a file of steps means what the options mean, as an editor saves it") {
    write("mine.json",
          "\xEF\xBB\xBF{\"version\": 1, // mine\r\n"
          R"("signal": {"pad_to": 1}, "frames": {"win_ms": 20, "hop": 100, "window": "Hamming"},
                          "mel": {"bands": 40, "fmax": 7e3, "scale": "HTK"}, "log": {"unit": "db"},
                          "mfcc": {"coefficients": 13, "top_db": 60}})");
    const NpyFile expected = NpyFile::parse(
        run("fftpipe spectrogram a.f32 --rate 16000 --to npy --pad-to 1 -n 512 --win-length 320 --hop 100 "
            "--window hamming --mel 40 --fmax 7k --mel-scale htk --mfcc 13 --top-db 60")
            .out);
    CHECK(expected.shape == Shape{13, 161});
    CHECK((features("mine.json").numbers == expected.numbers));
}

TEST_CASE_FIXTURE(PresetShell, "a wrong preset file is refused, with the key that is wrong") {
    CHECK(mentions(refusal_of(R"({"version": 1, "mel": {"bands": 8, "f_max": 1}})"),
                   R"(bad.json: "mel.f_max" is unknown)"));
    CHECK(mentions(refusal_of(R"({"version": 1, "frames": {"hop": 0.5}})"),
                   R"("frames.hop" must be a whole number)"));
    CHECK(mentions(refusal_of(R"({"version": 1, "frames": {"hop": 1, "hop_ms": 1}})"), "leave one out"));
    CHECK(mentions(refusal_of(R"({"version": 1, "log": {"unit": "log2"}})"), "ln, log10, db"));
    CHECK(mentions(refusal_of(R"({"version": 1, "clip": {"top_db": 80}})"), R"(needs a "log")"));
    CHECK(mentions(refusal_of(R"({"version": 2, "new": 1})"), "Update fftpipe"));
    CHECK(mentions(refusal_of("{}"), R"("version" is missing)"));
    CHECK(mentions(refusal_of("[1]"), "must be an object"));
    CHECK(mentions(refusal_of(R"({"version": 1,})"), "not JSON"));
    CHECK(mentions(refused(command + "missing.json", 1), "missing.json"));
}

TEST_CASE_FIXTURE(PresetShell,
                  "a preset's file is an input: nothing replaces it, and a change redoes a batch") {
    run("fftpipe preset whisper > mine.json");
    CHECK(mentions(refused(command + "mine.json -o mine.json", 2), "the output is the input"));
    const std::string batch =
        "fftpipe batch spectrogram --rate 16000 --preset mine.json a.f32 -o out --resume";
    run(batch);
    CHECK(mentions(run(batch).err, "1 skipped"));
    run("fftpipe preset vggish > mine.json");
    CHECK(mentions(run(batch).err, "1 ok"));
    CHECK(NpyFile::parse(read("out/a.npy")).shape == Shape{48, 64});
}

TEST_CASE_FIXTURE(PresetShell,
                  "Kaldi's family takes the first channel, and keeps its times at another rate") {
    CHECK((features("kaldi --channels 2").numbers == features("kaldi --channels 2 --channel 1").numbers));
    CHECK((features("kaldi --channels 2").numbers != features("kaldi --channels 2 --mono").numbers));
    CHECK(mentions(run(command + "lhotse --channels 2").err, "first of 2 channels"));
    CHECK((features("kaldi --resample 11025").numbers ==
           features("kaldi --resample 11025 -n 512 --win-length 275 --hop 110").numbers));
    CHECK(mentions(refused(command + "lhotse --hop 401", 2), "--hop 401"));
}

TEST_CASE_FIXTURE(PresetShell, "a preset warns of floats that were never scaled") {
    CHECK(run(command + "whisper").err.empty());
    std::vector<float> counts = white_noise(8000);
    counts[7000] = 300;
    write("a.f32", counts);
    CHECK(mentions(run(command + "whisper").err, "within ±1"));
}

}  // namespace
}  // namespace fftpipe::test
