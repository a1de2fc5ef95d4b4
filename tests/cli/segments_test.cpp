// Lists of segments, as NeMo and Kaldi have them.
#include <random>

#include "cli/batch_shell.hpp"

namespace fftpipe::test {
namespace {

struct SegmentShell : BatchShell {
    SegmentShell() { add_recording("data/a b.wav", 3); }

    void add_recording(const std::string& name, std::size_t seconds, int rate = 8000) const {
        add_clips({"data/noise.f32"}, seconds * rate);
        run(fmt::format("fftpipe filter --pass :500 --rate {} data/noise.f32 --bits 16 -o '{}'", rate, name));
    }

    /// Random segments of `recording` give what `command` gives for each alone.
    void check_like_single_runs(const std::string& command, const std::string& recording, int seconds,
                                const std::string& format = "npy") {
        CAPTURE(command);
        CAPTURE(recording);
        std::string list, singles = "set -e; rm -rf out one; mkdir one";
        for (int id = 0; id < 8; ++id) {
            const double start = static_cast<double>(random() % (seconds * 950)) / 1000;
            const double duration =
                static_cast<double>(100 + random() % (id == 0 ? seconds * 1000 : 900)) / 1000;
            list +=
                nlohmann::json{
                    {"id", id}, {"audio_filepath", recording}, {"offset", start}, {"duration", duration}}
                    .dump() +
                '\n';
            singles += fmt::format("; fftpipe {} '{}' --start {} --duration {} -o one/{}.{}", command,
                                   recording, start, duration, id, format);
        }
        write("list.jsonl", list);
        run(singles);
        run(fmt::format("fftpipe batch {} --list list.jsonl --to {} -o out -j 3", command, format));
        CHECK(attempt("diff -rq -x manifest.jsonl out one").out == "");
    }

    std::string single(const std::string& times) const {
        run("fftpipe stft -n 64 'data/a b.wav' -o one.npy " + times);
        return read("one.npy");
    }

    std::string refusal_of(const std::string& name, const std::string& list) const {
        write(name, list);
        return refused(batch_stft + "-o out --list " + name, 1);
    }

    std::mt19937 random{5};
};

TEST_CASE_FIXTURE(SegmentShell, "segments: each gives what the single command does") {
    check_like_single_runs("stft -n 64 --resample 6000", "data/a b.wav", 3);
    add_recording("long.flac", 200, 44100);
    check_like_single_runs("spectrogram --mel 20", "long.flac", 200);
    check_like_single_runs("spectrogram --size 64x64", "data/a b.wav", 3, "png");
    add_recording("slow.wav", 40, 2000);  // its windows reach further than what is kept
    check_like_single_runs("spectrogram --size 64x64", "slow.wav", 40, "png");
    add_recording("fast.wav", 2, 16000);
    run("cat data/a*.wav fast.wav > joined.wav");
    check_like_single_runs("stft -n 64 --resample 8000", "joined.wav", 5);
    if (attempt("command -v ffmpeg").status != 0) return;
    run("ffmpeg -v error -i long.flac -t 40 -c:a libopus -compression_level 0 long.opus");
    check_like_single_runs("psd -n 64", "long.opus", 40);
}

TEST_CASE_FIXTURE(SegmentShell, "segments: a recording is decoded once for all of them") {
    if (attempt("command -v ffmpeg").status != 0) return;
    run(R"sh(ffmpeg -v error -i data/a*.wav a.m4a; mkdir bin
           printf '#!/bin/sh\necho >> starts\nexec %s "$@"\n' "$(command -v ffmpeg)" > bin/ffmpeg; chmod +x bin/ffmpeg
           echo 'a a.m4a' > wav.scp; for n in 9 3 5 1 7 2 8 0; do echo "$n a 0.$n 2.$n"; done > segments)sh");
    CHECK(mentions(run("PATH=$PWD/bin:$PATH " + batch_stft + "--list wav.scp -o out").err, "8 ok"));
    CHECK(read("starts").size() == 2);  // one is to choose the device
}

TEST_CASE_FIXTURE(SegmentShell, "segments: JSON lines as they are saved, and their other keys") {
    write("data/list.json",
          "\xEF\xBB\xBF"
          R"({"id": "s/u.1", "audio_filepath": "a b.wav", "offset": "0.5", "duration": 1, "text": "\"é\"\n",)"
          R"( "status": "new", "list_status": [1]})"
          "\r\n\r\n\t"
          R"({"audio_filepath": "a b.wav", "offset": 1.25, "duration": null})"
          "\n  \n"
          R"({"audio_filepath": "data/a b.wav", "duration": 2})");
    const std::string line = batch_stft + "--list data/list.json -o out --resume";
    run(line);
    CHECK(read("out/s/u.1.npy") == single("--start 0.5 --duration 1"));
    CHECK(read("out/a b-00001250-end.npy") == single("--start 1.25"));
    CHECK(read("out/a b-00000000-00002000.npy") == single("--duration 2"));
    const nlohmann::json last = manifest().back();
    CHECK(last.at("text") == "\"é\"\n");
    CHECK(last.at("status") == "ok");
    CHECK(last.at("list_list_status") == "new");
    CHECK(last.at("seconds") == 1);
    CHECK(manifest()[1].at("seconds") == 1.75);

    CHECK(mentions(run("sed -i 's/new/old/' data/list.json; " + line).err, "3 skipped"));
    CHECK(manifest().back().at("list_list_status") == "old");
    CHECK(mentions(run("sed -i 's/0.5/0.6/' data/list.json; " + line).err, "1 ok, 0 failed, 2 skipped"));
    CHECK(mentions(refused(line + " --start 1", 2), "its own times"));
}

TEST_CASE_FIXTURE(SegmentShell, "segments: a Kaldi folder, with and without segments") {
    write("data/wav.scp", "\xEF\xBB\xBFrec\tdata/a b.wav \r\n\r\nsame  a b.wav\r\n");
    const std::string line = batch_stft + "--list data/wav.scp -o out";
    run(line);
    CHECK(read("out/same.npy") == single(""));
    write("data/segments", "u2\trec\t1.10 -1\r\nu1 same 0.10 0.30\r\n");
    write("data/text", "u1 two  words\r\nu2\n");
    write("data/utt2spk", "u1 ann\n");
    run("rm -r out; for n in 0 1 2; do " + line + " --shard $n/3; done; " + line + " --resume");
    CHECK(read("out/u1.npy") == single("--start 0.1 --duration 0.2"));
    CHECK(read("out/u2.npy") == single("--start 1.1"));
    const nlohmann::json first = nlohmann::json::parse(run("head -n 1 out/manifest.jsonl").out);
    CHECK(first.at("status") == "skipped");
    CHECK(first.at("text") == "two  words");
    CHECK(first.at("speaker") == "ann");
    CHECK(first.at("duration") == 0.2);
}

TEST_CASE_FIXTURE(SegmentShell,
                  "segments: one past the end fails alone, and one that reaches past it warns") {
    run("fftpipe filter --pass :1k data/a*.wav -o a.flac");
    write("wav.scp", "wav data/a b.wav\nflac a.flac\nlost none.wav\n");
    write("segments",
          "late flac 3 4\nlong flac 2 3.5\nnear flac 2 3.004\nlate2 wav 7 8\nlong2 wav 2 4\n"
          "lost1 lost 0 1\nlost2 lost 1 2\n");
    const std::string messages = refused(batch_stft + "--list wav.scp -o out", 1);
    for (const char* part : {"segment late: a.flac: it is 3 s long, so the segment starts past its end",
                             "segment long: a.flac: the segment reaches 0.5 s past its end",
                             "segment lost2: none.wav", "3 ok, 4 failed, 0 skipped, 2 warnings"})
        CHECK(mentions(messages, part));
    CHECK(manifest()[2].at("seconds") == 1);
}

TEST_CASE_FIXTURE(SegmentShell, "segments: damage fails those that meet it, and none that a seek gets to") {
    std::vector<float> samples = white_noise(100 * 8000);
    samples[50 * 8000] = NAN;
    write("a.f32", samples);
    write("wav.scp", "a a.f32");
    write("segments", "before a 1 2\nacross a 45 55\nafter a 60 61\nlast a 90 91\n");
    CHECK(mentions(refused(batch_stft + "--rate 8000 --list wav.scp -o out", 1),
                   "segment across: a.f32: sample 400000"));
    for (const char* id : {"before.npy", "after.npy", "last.npy"}) CHECK(statuses().at(id) == "ok");
    run("fftpipe stft -n 64 --rate 8000 a.f32 --start 90 --duration 1 -o last.npy; cmp last.npy "
        "out/last.npy");
}

TEST_CASE_FIXTURE(SegmentShell, "segments: a faulty list is refused before any work, by line and cause") {
    const auto with = [](const std::string& keys) {
        return R"({"audio_filepath": "data/a b.wav", )" + keys + "}\n";
    };
    for (const std::string id : {"../x", "/tmp/x", "a/../../x", "", "a/", "a\\u0000b"})
        CHECK(mentions(refusal_of("x.jsonl", with(R"("id": ")" + id + '"')), "inside the output folder"));
    const std::map<std::string, std::string> faults{
        {with(R"("id": 7)") + '\n' + with(R"("id": "7")"),
         "line 3: the ID 7 is a duplicate of that on line 1"},
        {with(R"("offset": "1,5")"), "the offset is \"1,5\""},
        {with(R"("duration": -2)"), "the duration is \"-2\""},
        {with(R"("duration": NaN)"), "not valid JSON"},
        {with(R"("x": )" + std::string(50'000, '[') + std::string(50'000, ']')), "nested"},
        {'[' + with(R"("id": 1)") + ']', "whole object"},
        {R"({"audio": "a.wav"})", "audio_filepath"},
        {R"({"audio_filepath": "touch run |"})", "shell command"}};
    for (const auto& fault : faults) CHECK(mentions(refusal_of("x.jsonl", fault.first), fault.second));

    CHECK(
        mentions(refusal_of("wav.scp", "a a.wav\nb touch run | \r\n"), "line 2: \"touch run |\" is a shell"));
    CHECK(mentions(refusal_of("wav.scp", "a wav.ark:17\n"), "Kaldi archive"));
    const std::map<std::string, std::string> segment_faults{{"u b 0 1", "no recording b"},
                                                            {"u a 2 1", "ends before"},
                                                            {"u a 2", "four words"},
                                                            {"u a 0 1\nu a 1 2", "duplicate"},
                                                            {"../u a 0 1", "inside the output folder"}};
    for (const auto& fault : segment_faults) {
        write("segments", fault.first);
        CHECK(mentions(refusal_of("wav.scp", "a a.wav\n"), fault.second));
    }
    CHECK(run("find . -name run -o -name out").out == "");
}

}  // namespace
}  // namespace fftpipe::test
