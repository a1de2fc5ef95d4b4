#include <random>

#include "cli/batch_shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE_FIXTURE(BatchShell, "batch: every command and format gives the single command's bytes") {
    std::mt19937 random(11);
    for (int clip = 0; clip < 6; ++clip)
        add_array(fmt::format("in/{}.npy", clip), 1 + clip % 2, 64 + random() % 900);
    check_like_single_runs("stft -n 64 --hop 23 --pad reflect", "npy", "-j 1");
    check_like_single_runs("stft -n 64 --hop 100 --pad none", "raw", "-j 1");
    check_like_single_runs("spectrogram -n 64 --rate 8000 --mel 8 --top-db 20", "csv");
    check_like_single_runs("spectrogram -n 64 --size 64x64", "png");
    check_like_single_runs("psd -n 64", "npy");
    check_like_single_runs("fft -n 64 --real", "npy", "-j 1");
    check_like_single_runs("fft --length 64", "npy", "-j 1");
    run(batch_stft + "--rate 8000 --ext npy in -o spectra && rm -r in && mv spectra in");
    check_like_single_runs("istft", "wav");
}

TEST_CASE_FIXTURE(BatchShell, "batch: long files among short ones, in pieces or as streams") {
    add_array("in/a.npy", 1, 100);
    add_array("in/b.npy", 2, 200'000);
    add_array("in/c.npy", 1, 1'000'000);
    add_array("in/d.npy", 1, 300'000);
    check_like_single_runs("stft -n 64", "npy", "-j 1");
}

TEST_CASE_FIXTURE(BatchShell, "batch: many workers launch one kernel at once, on ever more frames") {
    for (std::size_t clip = 0; clip < 200; ++clip)
        add_clips({fmt::format("in/{:03}.f32", clip)}, 5000 + 100 * clip);
    run(batch_stft + "in -o whole -j 1");
    run("ulimit -n 100; POCL_MAX_PTHREAD_COUNT=8 " + batch_stft + "in -o out -j 16");
    CHECK(attempt("diff -rq -x manifest.jsonl out whole").out == "");
}

TEST_CASE_FIXTURE(BatchShell, "batch: a bad file is reported, and the rest goes on") {
    add_clips({"in/a.f32", "in/z \"é\".F32", "in/latin\xe9.f32", "in/latin\xe8.f32"});
    write("in/header.wav", "RIFF");
    std::vector<float> late_fault = white_noise(500'000);
    late_fault.back() = NAN;
    write("in/nan.f32", late_fault);
    const std::string messages = refused(batch_stft + "in missing.wav -o out -j 1", 1);
    for (const char* part : {"in/header.wav", "in/nan.f32", "missing.wav", "7 files: 4 ok, 3 failed"})
        CHECK(mentions(messages, part));
    CHECK(run("ls -A out | grep -avc json").out == "4\n");
    const nlohmann::json first = manifest().front();
    CHECK(first.at("version") == 1);
    CHECK(first.at("input") == "in/a.f32");
    CHECK(first.at("shape") == Shape{33, 19});
    CHECK(mentions(manifest()[1].at("error").get<std::string>(), "header.wav"));
    CHECK(mentions(refused(batch_stft + "in -o out --resume", 1), "0 ok, 2 failed, 4 skipped"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: what would fail every file is one error, not one a file") {
    add_clips({"in/a.f32", "in/b.f32"});
    const std::string message = refused(batch_stft + "in -o out --device no-such-thing", 1);
    CHECK(std::count(message.begin(), message.end(), '\n') == 1);
    CHECK(manifest().empty());
    CHECK(mentions(refused(batch_stft + "in -o out --to png", 2), "spectrogram"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: a search passes over dotfiles, FIFOs, the output folder and loops") {
    add_clips({"in/z/a.f32", "in/.hidden/b.f32", "in/._c.f32", "in/out/d.f32", "far/e.f32", "in/notes.md"});
    run("ln -s .. in/z/loop; ln -s z in/alias; ln -s ../far in/linked; mkfifo in/fifo.f32; ln -s in/out out");
    CHECK(run(batch_stft + "in -o out -q").err.empty());
    CHECK(statuses() == Statuses{{"linked/e.npy", "ok"}, {"z/a.npy", "ok"}});
    CHECK(mentions(refused(batch_stft + "in -o out --ext ogg", 1), "--ext"));
}

TEST_CASE_FIXTURE(BatchShell,
                  "batch: files named directly keep their path below the common folder or the root") {
    add_clips({"in/ab/x.1.f32", "in/ac/y.f32"});
    write("list", "\xEF\xBB\xBFin/ab/x.1.f32\r\n\r\n./in/ab/../ac/y.f32\r\nin/ac/y.f32");
    run(batch_stft + "--list - -o out < list");
    CHECK(statuses() == Statuses{{"ab/x.1.npy", "ok"}, {"ac/y.npy", "ok"}});
    run("rm -r out; " + batch_stft + "in/ac/y.f32 --root . -o out");
    CHECK(statuses() == Statuses{{"in/ac/y.npy", "ok"}});
    CHECK(mentions(refused(batch_stft + "in/ac/y.f32 --root in/ab -o out", 2), "outside --root"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: nothing replaces an input or the result of another") {
    add_clips({"a/x.f32", "b/x.f32"});
    CHECK(mentions(refused(batch_stft + "a b -o out --shard 0/2", 2), "a/x.f32 and b/x.f32"));
    CHECK(!std::filesystem::exists(path("out")));
    run(batch_stft + "a -o out");
    const std::string made_from_a = read("out/x.npy");
    CHECK(mentions(refused(batch_stft + "b -o out", 2), "a/x.f32"));
    CHECK(mentions(refused("fftpipe batch ifft out/x.npy -o out", 2), "replaced by an output"));
    CHECK(read("out/x.npy") == made_from_a);
    CHECK(mentions(run("mv a moved; " + batch_stft + "moved -o out --resume").err, "1 skipped"));
    run("rm out/x.npy; " + batch_stft + "b -o out");
    CHECK(mentions(refused("flock out/manifest.jsonl " + batch_stft + "b -o out", 1), "another batch"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: a file that no batch made stays, unless --overwrite is given") {
    add_clips({"out/x.f32"});
    write("out/x.csv", "labels");
    const std::string tables = batch_stft + "out -o out --to csv";
    CHECK(mentions(refused(tables, 2), "--overwrite"));
    run(batch_stft + "out -o out");
    for (const char* options : {"", " --resume"})
        CHECK(mentions(refused(tables + options, 1), "--overwrite"));
    CHECK(read("out/x.csv") == "labels");
    run(tables + " --overwrite && " + tables + " --hop 8");
    // As after a kill between a result and its line.
    CHECK(mentions(run(": > out/manifest.jsonl; " + tables + " --hop 8 --resume").err, "1 ok"));

    write("out/manifest.jsonl", R"({"audio_filepath": "x.wav"})");
    CHECK(mentions(refused(tables, 1), "not one of fftpipe's"));
    CHECK(mentions(read("out/manifest.jsonl"), "x.wav"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: a list that grows or shrinks keeps its root") {
    add_clips({"in/a/x.f32", "in/b/y.f32", "in/b/z.f32", "far/w.f32"});
    run(batch_stft + "in/a/x.f32 in/b/y.f32 -o out --resume");
    CHECK(mentions(run(batch_stft + "in/b/y.f32 -o out --resume").err, "1 skipped"));
    run(batch_stft + "in/b/z.f32 -o out --resume");
    CHECK(mentions(refused(batch_stft + "in/a/x.f32 far/w.f32 -o out --resume", 2), "--root"));
    CHECK(statuses() == Statuses{{"a/x.npy", "ok"}, {"b/y.npy", "skipped"}, {"b/z.npy", "ok"}});
}

TEST_CASE_FIXTURE(BatchShell, "batch: raw output has its own shape, and the options are warned of once") {
    add_clips({"in/a.f32", "in/b.f32"}, 500);
    const std::string messages =
        run("fftpipe batch spectrogram -n 64 --mel 60 --rate 8000 --to raw in -o out").err;
    CHECK(manifest().front().at("shape") == Shape{32, 60});
    CHECK(mentions(messages, "0 skipped, 1 warning"));
    CHECK(run("fftpipe spectrogram --preset torchaudio --rate 16000 in/a.f32").err.empty());
}

TEST_CASE_FIXTURE(BatchShell, "batch: --resume redoes what is missing or changed, and nothing else") {
    add_clips({"in/a.f32", "in/b.f32", "in/c.f32", "in/d.f32", "in/e.f32"});
    run(batch_stft + "in -o out");
    run("rm out/a.npy out/b.npy.json; truncate -s 200 out/c.npy; printf '{\"version\":1,\"inp' >> "
        "out/manifest.jsonl");
    run("cp -p in/d.f32 old; head -c $(stat -c %s old) in/e.f32 > in/d.f32; touch -r old in/d.f32");
    run(batch_stft + "in/ -o out --resume --jobs 1 --to npy");
    CHECK(statuses() ==
          Statuses{{"a.npy", "ok"}, {"b.npy", "ok"}, {"c.npy", "ok"}, {"d.npy", "ok"}, {"e.npy", "skipped"}});
    CHECK(manifest().back().at("shape") == Shape{33, 20});
    CHECK(mentions(run(batch_stft + "in -o out --resume").err, "5 skipped"));
    CHECK(mentions(run(batch_stft + "in -o out --resume --hop 8").err, "5 ok"));
    run("sed -i 's/\"version\":1/\"version\":3/' out/manifest.jsonl");
    CHECK(mentions(refused(batch_stft + "in -o out --resume", 1), "newer"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: the manifest has the options once, and each input's length and rate") {
    add_clips({"in/a.f32", "in/b.f32", "more/c.f32"}, 800);
    const std::string first = batch_stft + "--rate 8000 --resample 4000 in -o out";
    CHECK(!mentions(run(first + "; " + first + " --resume").err, "other options"));
    CHECK(manifest()[0].at("options") ==
          nlohmann::json{"stft", "--rate", "8000", "--resample", "4000", "-n", "64"});
    CHECK(manifest()[0].at("seconds") == 0.1);
    CHECK(manifest()[1].at("rate") == 8000);
    CHECK(!manifest()[1].contains("options"));

    CHECK(mentions(run(batch_stft + "more -o out").err, "other options: stft --rate 8000 --resample 4000"));
    CHECK(manifest()[2].at("seconds").is_null());
    CHECK(run("grep -c '\"options\"' out/manifest.jsonl").out == "2\n");
    run(batch_stft + "in -o out");
    CHECK(run("grep -c '\"options\"' out/manifest.jsonl").out == "1\n");
    CHECK(!mentions(run(batch_stft + "in -o out").err, "other options"));
}

TEST_CASE_FIXTURE(BatchShell, "batch: killed again and again, it resumes to the files of an unbroken run") {
    for (std::size_t clip = 0; clip < 400; ++clip)
        add_clips({fmt::format("in/{}/{}.f32", clip % 7, clip)}, 300 + clip);
    run(batch_stft + "in -o whole");
    run(batch_stft + "in -o out --hop 32");
    int killed = 0;
    for (const int lines : {410, 450, 500}) killed += kills_at_line(batch_stft + "in -o out --resume", lines);
    REQUIRE(killed > 0);
    run(batch_stft + "in -o out --resume");
    CHECK(attempt("diff -rq -x manifest.jsonl out whole").out == "");
    CHECK(statuses().size() == 400);
}

TEST_CASE_FIXTURE(BatchShell, "batch: shards running at once cover every file once, and resume each other") {
    for (int clip = 0; clip < 30; ++clip) add_clips({fmt::format("in/{}.f32", clip)});
    run("seq 0 2 | xargs -P 3 -I{} " + batch_stft + "in -o out --shard {}/3");
    CHECK(statuses().size() == 30);
    CHECK(run("find out -name 'manifest-*-of-3.jsonl' -size +0 | wc -l").out == "3\n");
    CHECK(mentions(run(batch_stft + "in -o out --resume").err, "30 skipped"));
    CHECK(mentions(refused(batch_stft + "in -o out --shard 3/3", 2), "--shard"));
}

}  // namespace
}  // namespace fftpipe::test
