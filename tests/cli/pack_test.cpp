// Results in numbered tars.
#include <random>

#include "cli/batch_shell.hpp"

namespace fftpipe::test {
namespace {

/// A pack holds about six results of these clips.
const std::string pack = batch_stft + "in -o out --pack --pack-size 0.03";

struct PackShell : BatchShell {
    void add_numbered_clips(std::size_t count) const {
        for (std::size_t clip = 0; clip < count; ++clip)
            add_clips({fmt::format("in/{}.f32", clip)}, 280 + clip % 40);
    }

    /// The packs hold the result of each input in in/, once.
    void check_like_files(const std::string& options = "") const {
        run("set -e; rm -rf files got; mkdir got; for f in out/*.tar; do tar -xkf $f -C got; done; " +
            batch_stft + "in -o files " + options);
        CHECK(attempt("diff -rq -x manifest.jsonl -x '*.npy.json' files got").out == "");
    }
};

TEST_CASE_FIXTURE(PackShell, "pack: keys have no dots, and a segment's other keys lie beside its result") {
    add_clips({"in/v1.0/a.b.f32", "in/c.f32"}, 800);
    write("in/bad.wav", "RIFF");
    write("list.jsonl", R"({"id": "u.1", "audio_filepath": "in/c.f32", "offset": 0.05, "text": "é"})");
    const std::string line = batch_stft + "--rate 8000 in --list list.jsonl -o out --pack --resume";
    CHECK(mentions(refused(line, 1), "3 ok, 1 failed"));
    CHECK(run("tar -tf out/pack-000000.tar").out == "c.npy\nu_1.npy\nu_1.json\nv1.0/a_b.npy\n");
    CHECK(nlohmann::json::parse(run("tar -xOf out/*.tar u_1.json").out).at("text") == "é");
    CHECK(manifest()[0].at("status") == "failed");
    CHECK(manifest()[2].at("output") == "pack-000000.tar");
    CHECK(manifest()[2].at("member") == "u_1.npy");

    CHECK(mentions(run("fftpipe filter --pass :1k --rate 8000 in/c.f32 -o in/bad.wav; " + line).err,
                   "1 ok, 0 failed, 3 skipped"));
    CHECK(run("tar -tf out/pack-000001.tar").out == "bad.npy\n");
    CHECK(manifest().size() == 4);
    add_clips({"in/v1.0/a_b.f32"});
    CHECK(mentions(refused(line, 2), "would both become v1.0/a_b.npy"));
    CHECK(mentions(refused(batch_stft + "out/pack-000000.tar -o more --pack", 2), "--pack"));
}

TEST_CASE_FIXTURE(PackShell, "pack: through any changes, each result is in one pack, and is current") {
    std::mt19937 random(3);
    add_numbered_clips(30);
    run(pack);
    for (int round = 0; round < 8; ++round) {
        add_clips({fmt::format("in/{}.f32", random() % 40)}, 100 + random() % 900);
        if (random() % 3 == 0) run("rm -f out/pack-00000" + std::to_string(random() % 5) + ".tar");
        const std::string options = round / 3 == 1 ? " --hop 60" : "";
        run(pack + options + (random() % 4 == 0 ? "" : " --resume") + " -j " + std::to_string(1 + round % 4));
        check_like_files(options);
        CHECK(std::to_string(manifest().size()) + '\n' == run("ls in | wc -l").out);
    }
}

TEST_CASE_FIXTURE(PackShell, "pack: no result is lost that the run cannot make again") {
    add_numbered_clips(4);
    run(pack + "; cp out/pack-000000.tar before");
    refused(pack + " --channel 2", 1);
    CHECK(mentions(run("rm in/0.f32; " + pack + " --resume").err, "3 skipped"));
    CHECK(mentions(refused(pack, 2), "would lose the result of"));
    add_clips({"other/x.f32"});
    run(batch_stft + "other -o out --pack");
    CHECK(read("out/pack-000000.tar") == read("before"));
    CHECK(run(pack + " --overwrite; tar -tf out/pack-000000.tar; tar -tf out/pack-000001.tar").out ==
          "1.npy\n2.npy\n3.npy\nx.npy\n");

    run("rm -r out; mkdir out; echo mine > out/pack-000000.tar");
    CHECK(mentions(refused(pack, 1), "--overwrite"));
    CHECK(read("out/pack-000000.tar") == "mine\n");
}

TEST_CASE_FIXTURE(PackShell, "pack: obsolete ones go, also where a kill came just before their removal") {
    add_numbered_clips(30);
    const std::string fewer = pack + " --hop 60 --resume";
    run(pack + "; cp -a out old; " + fewer);
    run("cp -an old/*.tar out; cat old/manifest.jsonl out/manifest.jsonl > both; mv both out/manifest.jsonl");
    CHECK(mentions(run(fewer).err, "30 skipped"));
    check_like_files("--hop 60");
    CHECK(manifest().size() == 30);
}

TEST_CASE_FIXTURE(PackShell, "pack: shards write their own packs, and another count resumes them") {
    add_numbered_clips(30);
    run("seq 0 2 | xargs -P 3 -I{} " + pack + " --resume --shard {}/3; ls out/pack-2-of-3-000000.tar");
    check_like_files();
    add_clips({"in/new.f32"});
    CHECK(mentions(run(pack + " --resume").err, "1 ok, 0 failed, 30 skipped"));
    check_like_files();
    CHECK(mentions(refused(pack + " --hop 8", 2), "another --shard"));
}

TEST_CASE_FIXTURE(PackShell, "pack: killed again and again, it resumes to the packs of an unbroken run") {
    add_numbered_clips(400);
    run(pack + " -j 1; mv out whole");
    int killed = 0;
    for (const int lines : {1, 100, 200}) killed += kills_at_line(pack + " --resume", lines);
    REQUIRE(killed > 0);
    run(pack + " --resume");
    // As after a kill among the lines of the last pack, and before those of the others.
    run("sed -i '100,$d' out/manifest.jsonl; " + pack + " --resume");
    CHECK(attempt("diff -rq -x manifest.jsonl out whole").out == "");
    CHECK(manifest().size() == 400);
}

}  // namespace
}  // namespace fftpipe::test
