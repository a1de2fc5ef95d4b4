#include <doctest/doctest.h>

#include "cli/shell.hpp"

namespace fftpipe::test {

TEST_CASE("the kernel cache survives parallel cold starts and damage") {
    const Shell shell;
    shell.write("in.cf32", white_noise(64));
    const std::string command = "XDG_CACHE_HOME=$PWD/cache fftpipe fft in.cf32 -n 4";

    shell.run("seq 4 | xargs -P 4 -I @ sh -c '" + command + " > @.bin'");
    const std::string expected = shell.read("1.bin");
    REQUIRE(expected.size() == 64 * sizeof(float));
    for (const char* name : {"2.bin", "3.bin", "4.bin"}) CHECK(shell.read(name) == expected);

    const std::string entry = shell.run("printf %s cache/fftpipe/*.bin").out;
    std::string damaged = shell.read(entry);
    REQUIRE(damaged.size() > 1000);
    damaged.replace(damaged.size() / 2, 100, 100, 'x');
    shell.write(entry, damaged);
    CHECK(shell.run(command).out == expected);
    CHECK(shell.read(entry) != damaged);
}

TEST_CASE("with no usable home folder, kernels are cached among the temporary files") {
    const Shell shell;
    shell.write("in.cf32", white_noise(64));
    const Outcome outcome =
        shell.run("env -u XDG_CACHE_HOME HOME=/dev/null TMPDIR=$PWD fftpipe fft in.cf32 -n 4");
    CHECK(outcome.out.size() == 64 * sizeof(float));
    CHECK(shell.attempt("ls fftpipe-*/*.bin").status == 0);
}

}  // namespace fftpipe::test
