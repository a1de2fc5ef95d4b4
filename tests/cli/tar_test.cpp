// Tar shards, made and read back with the system's tar.
#include <random>

#include "cli/batch_shell.hpp"

namespace fftpipe::test {
namespace {

struct TarShell : BatchShell {
    std::string names_in(const std::string& tar) const {
        return run("tar --quoting-style=literal -tPf " + tar + " | tr '\\n' ' '").out;
    }

    /// The results in `tar` are those of the files in in/, and the rest is as it is there.
    void check_like_files(const std::string& command, const std::string& tar) const {
        CAPTURE(command);
        run(fmt::format(
            "set -e; rm -rf out files got; {0} in -o files; {0} {1} -o out; mkdir got; "
            "tar -xf out/x.tar -C got; (cd in; find -name '*.txt' -exec cp --parents {{}} ../files ';')",
            command, tar));
        CHECK(attempt("diff -rq -x manifest.jsonl -x '*.npy.json' files got").out == "");
    }
};

TEST_CASE_FIXTURE(TarShell, "tar: results take the place of the inputs, and a bad member fails alone") {
    add_clips({"in/s/c.f32", "in/s/a.mic.F32", "in/s/._a.f32"}, 800);
    write("in/s/b.wav", "RIFF");
    write("in/s/a.txt", "words");
    run("cd in; ln s/c.f32 s/d.f32; ln -s c.f32 s/e.f32; "
        "tar --no-recursion -cf ../x.tar s s/c.f32 s/b.wav s/a.txt s/._a.f32 s/a.mic.F32 s/d.f32 s/e.f32");
    const std::string line = batch_stft + "--rate 8000 x.tar -o out";
    const std::string messages = refused(line, 1);
    CHECK(mentions(messages, "x.tar/s/b.wav"));
    CHECK(mentions(messages, "3 files: 2 ok, 1 failed"));
    CHECK(names_in("out/x.tar") == "s/ s/c.npy s/a.txt s/._a.f32 s/a.mic.npy s/d.npy s/e.npy ");
    run("tar -xf out/x.tar; fftpipe stft -n 64 --rate 8000 in/s/c.f32 -o c.npy");
    for (const char* name : {"s/c.npy", "s/d.npy", "s/e.npy"}) CHECK(read(name) == read("c.npy"));
    CHECK(read("s/a.txt") == "words");

    const auto lines = manifest();
    REQUIRE(lines.size() == 3);
    CHECK(lines[0].at("version") == 2);
    CHECK(lines[0].at("output") == "x.tar");
    CHECK(lines[0].at("member") == "s/c.f32");
    CHECK(lines[0].at("seconds") == 0.1);
    CHECK(lines[1].at("status") == "failed");
    CHECK(mentions(refused(line + " --resume", 1), "2 ok, 1 failed"));
}

TEST_CASE_FIXTURE(TarShell, "tar: any members give what their files do, on any number of workers") {
    std::mt19937 random(17);
    for (int clip = 0; clip < 60; ++clip) {
        const std::string key =
            fmt::format("in/{}/é {}{}", random() % 3, std::string(random() % 130, 'k'), clip);
        add_clips({key + ".f32"}, clip % 20 == 7 ? 300'000 + random() % 100'000 : 64 + random() % 2000);
        if (random() % 2 == 0) write(key + ".txt", std::string(random() % 1500, 't'));
    }
    run("tar --format=pax -cf x.tar -C in .; tar --format=gnu -czf x.tgz -C in .; gzip -k x.tar");
    check_like_files(batch_stft + "-j 5", "x.tar");
    const std::string of_five = read("out/x.tar");
    check_like_files(batch_stft + "-j 1", "x.tar.gz");
    CHECK((read("out/x.tar") == of_five));
    check_like_files("fftpipe batch psd -n 64 --to csv -j 3", "x.tgz");
}

TEST_CASE_FIXTURE(TarShell, "tar: each decoder and each output format works on members") {
    add_clips({"a.f32"}, 20'000);
    run("mkdir in; fftpipe filter --pass :1k --rate 8000 a.f32 -o in/a.wav; fftpipe filter --pass :2k "
        "in/a.wav -o in/b.flac");
    if (attempt("command -v ffmpeg").status == 0)
        run("ffmpeg -v error -i in/a.wav in/c.m4a in/d.mp3 in/e.opus in/f.aac in/g.webm");
    run("tar -cf x.tar -C in .; gzip -k x.tar");
    check_like_files(batch_stft, "x.tar.gz");
    check_like_files("fftpipe batch spectrogram --mel 20", "x.tar");
    check_like_files("fftpipe batch spectrogram --size 64x64 --to png", "x.tar");
    check_like_files("fftpipe batch filter --pass :1k --to flac", "x.tar");
    CHECK(mentions(refused("fftpipe batch filter --pass :1k --to sigmf-meta x.tar -o two", 2), "two files"));

    run(batch_stft + "x.tar -o spectra; fftpipe batch istft --ext npy --to raw spectra/x.tar -o back");
    CHECK(run("tar -xOf back/x.tar ./a.raw | wc -c").out == "80000\n");
}

TEST_CASE_FIXTURE(TarShell, "tar: one that is cut or damaged says so, and leaves no result") {
    add_clips({"a.f32", "b.f32"}, 256);
    run("mkdir in; tar --format=ustar -cf x.tar a.f32 b.f32; gzip -k x.tar; "
        "for n in 700 1536 1700 3072; do head -c $n x.tar > in/$n.tar; done; head -c -3 x.tar.gz > in/z.tgz");
    const std::string messages = refused(batch_stft + "in -o out", 1);
    CHECK(mentions(messages, "5 files: 0 ok, 5 failed"));
    for (const auto& line : manifest()) CHECK(mentions(line.at("error").get<std::string>(), "cut short"));
    CHECK(run("ls -A out").out == "manifest.jsonl\n");

    std::string packed = read("x.tar.gz");
    packed[packed.size() - 6] ^= 1;  // its checksum
    write("sum.tgz", packed);
    write("header.tar", read("x.tar").replace(1540, 4, "????"));
    write("text.tar", std::string(2000, 'x'));
    CHECK(mentions(refused(batch_stft + "sum.tgz -o out", 1), "damaged"));
    CHECK(mentions(refused(batch_stft + "header.tar -o out", 1), "damaged in or after a.f32"));
    CHECK(mentions(refused(batch_stft + "text.tar -o out", 1), "not a tar"));
    CHECK(mentions(refused(batch_stft + "x.tar -o out --ext wav", 1), "--ext"));
}

TEST_CASE_FIXTURE(TarShell, "tar: names are data, no two results share one, and joined archives are read") {
    add_clips({"a.f32", "a.s16", "$(touch run).f32", "b.f32"});
    run("mkdir deep; tar -cf 1.tar a.f32 a.s16 '$(touch run).f32'; tar -cPf 2.tar --transform 's,^,../../,' "
        "b.f32; "
        "gzip -c 1.tar 2.tar > x.tgz");
    CHECK(mentions(refused(batch_stft + "x.tgz -o deep/out", 1), "the earlier a.f32 also becomes a.npy"));
    CHECK(names_in("deep/out/x.tar") == "a.npy $(touch run).npy ../../b.npy ");
    CHECK(run("find . -name run -o -name '*.npy'").out == "");
    CHECK(mentions(refused(batch_stft + "1.tar -o .", 2), "replaced by an output"));
}

TEST_CASE_FIXTURE(TarShell, "tar: it resumes as a whole, in shards, and after a kill") {
    for (std::size_t clip = 0; clip < 40; ++clip) add_clips({fmt::format("clips/{}.f32", clip)}, 2000 + clip);
    run("mkdir in; for n in $(seq 12); do tar -cf in/$n.tar clips; done; " + batch_stft + "in -o whole");
    const std::string line = batch_stft + "in -o out --resume";
    int killed = 0;
    for (const int lines : {1, 100, 200}) killed += kills_at_line(line, lines);
    REQUIRE(killed > 0);
    run(line);
    CHECK(attempt("diff -rq -x manifest.jsonl out whole").out == "");
    CHECK(manifest().size() == 480);

    // As after a kill among the lines of the last tar.
    CHECK(mentions(run("sed -i '$d' out/manifest.jsonl; " + line).err,
                   "480 files: 40 ok, 0 failed, 440 skipped"));
    CHECK(mentions(run(line + " --to raw").err, "480 ok"));
    run("rm -r out; for n in 0 1 2; do " + line + " --shard $n/3; done");
    CHECK(manifest().size() == 480);
    CHECK(attempt("diff -rq -x 'manifest*' out whole").out == "");
}

}  // namespace
}  // namespace fftpipe::test
