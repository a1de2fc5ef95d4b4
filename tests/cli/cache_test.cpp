// The cache of compiled programs, under PoCL, which runs code from files.
#include <doctest/doctest.h>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

/// One small transform, with a cache and temporary files of its own.
struct CacheTrial {
    CacheTrial() {
        shell.write("in.cf32", white_noise(64));
        shell.run("mkdir cache tmp");
    }

    bool gives_the_result(const std::string& line) const {
        const std::vector<float> exact =
            numbers_of<float>(shell.run("fftpipe fft in.cf32 -n 4 --device builtin").out);
        return relative_error(numbers_of<float>(shell.run(line).out), exact) < 1e-6;
    }

    const Shell shell;
    const std::string transform = "fftpipe fft in.cf32 -n 4 --device portable";
    const std::string command =
        "env -u POCL_CACHE_DIR XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/tmp " + transform;
};

TEST_CASE_FIXTURE(CacheTrial,
                  "the cache survives parallel cold starts and damage, and holds nothing but its entries") {
    shell.run("seq 3 | xargs -P 3 -I @ sh -c '" + command + " > @.out'");
    for (const std::string name : {"1.out", "2.out", "3.out"}) CHECK(gives_the_result("cat " + name));

    const std::string entry = shell.run("printf %s cache/fftpipe/*.bin").out;
    std::string damaged = shell.read(entry);
    REQUIRE(damaged.size() > 1000);
    damaged.replace(damaged.size() / 2, 100, 100, 'x');
    shell.write(entry, damaged);
    CHECK(gives_the_result(command));
    CHECK(shell.read(entry) != damaged);
    CHECK(shell.run("find cache tmp -mindepth 2").out == entry + "\n");
}

TEST_CASE_FIXTURE(CacheTrial, "what a killed run left is never loaded, and a later run removes it") {
    // It waits for more input with its program loaded.
    shell.run("rm in.cf32; mkfifo in.cf32; exec 3<>in.cf32; head -c 65536 /dev/zero >&3; " + command +
              " -v 2>log >/dev/null & until grep -q schedule log; do kill -0 $! || exit; sleep 0.05; done; "
              "kill -KILL $!; rm in.cf32");
    shell.write("in.cf32", white_noise(64));
    REQUIRE(mentions(shell.run("find tmp cache -name '*.so' -print -exec truncate -s 1000 {} +").out, ".so"));
    CHECK(gives_the_result(command));

    shell.run("touch -d '1 hour ago' tmp/*/*; " + command);
    CHECK(shell.run("find tmp -mindepth 2").out.empty());
}

TEST_CASE_FIXTURE(CacheTrial, "the entries that were used longest ago make room for a new one") {
    shell.run(
        "mkdir -m 700 cache/fftpipe; cd cache/fftpipe; for age in 1 2 3; do "
        "truncate -s 50M $age.bin; touch -d \"$age days ago\" $age.bin; done");
    shell.run(command);
    CHECK(shell.run("cd cache/fftpipe; echo ?.bin; ls | wc -l").out == "1.bin 2.bin\n3\n");
}

TEST_CASE_FIXTURE(CacheTrial, "the cache and the temporary files may be full, or forbid running code") {
    if (shell.attempt("unshare -rm mount -t tmpfs none tmp").status != 0) {
        MESSAGE("skipped, since this user cannot mount");
        return;
    }
    for (const std::string options : {"noexec", "size=4k"}) {
        const std::string mounts = "for d in cache tmp; do mount -t tmpfs -o " + options + " none $d; done; ";
        CHECK(gives_the_result("unshare -rm sh -ec '" + mounts + command + " >/dev/null; " + command + "'"));
    }
}

TEST_CASE_FIXTURE(CacheTrial, "with no usable home folder, programs are cached among the temporary files") {
    CHECK(gives_the_result("env -u XDG_CACHE_HOME HOME=/dev/null TMPDIR=$PWD/tmp " + transform));
    CHECK(shell.attempt("ls tmp/fftpipe-*/*.bin").status == 0);
}

TEST_CASE_FIXTURE(CacheTrial, "a small job makes no folder") {
    for (const std::string device : {"auto", "cpu", "builtin"}) shell.run(command + " --device " + device);
    CHECK(shell.run("find cache tmp -mindepth 1").out.empty());
}

}  // namespace
}  // namespace fftpipe::test
