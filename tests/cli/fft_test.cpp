#include <doctest/doctest.h>

#include <algorithm>

#include "cli/definitions.hpp"
#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("fft cuts raw input into frames, silently, from a file or a pipe") {
    const Shell shell;
    const std::vector<float> rows = white_noise(9 * 64 * 2);
    shell.write("rows.cf32", rows);
    const Outcome outcome = shell.run("fftpipe fft rows.cf32 -n 64");
    CHECK(outcome.err.empty());
    CHECK(relative_error(numbers_of<float>(outcome.out), dft_of_rows(rows, true, 64, 64)) < 4e-7);
    CHECK(shell.run("cat rows.cf32 | fftpipe fft --from cf32 -n 64").out == outcome.out);
}

TEST_CASE("a short last frame is padded with a note, and ifft returns the true length") {
    const Shell shell;
    const std::vector<float> stereo = white_noise(2 * 150);
    shell.write("a.f32", stereo);
    const std::string forward = "fftpipe fft a.f32 --channels 2 -n 64 --real ";
    CHECK(mentions(shell.run(forward + "-o a.npy").err, "22 of 64"));
    CHECK(NpyFile::parse(shell.read("a.npy")).shape == Shape{2, 3, 33});
    CHECK(shell.run(forward + "-q").err.empty());
    CHECK(relative_error(numbers_of<float>(shell.run("fftpipe ifft a.npy").out), stereo) < 1e-6);
    CHECK(relative_error(numbers_of<float>(shell.run(forward + "-p | fftpipe ifft").out), stereo) < 1e-6);
}

TEST_CASE("raw spectra of several channels come back interleaved, in both layouts") {
    const Shell shell;
    const std::vector<float> stereo = white_noise(2 * 3 * 64);
    shell.write("a.f32", stereo);
    for (const std::string layout : {"interleaved", "block"}) {
        const std::string forward = "fftpipe fft a.f32 --channels 2 -n 64 --real --layout " + layout;
        const std::string back =
            " | fftpipe ifft --from cf32 --channels 2 -n 64 --real --input-layout " + layout;
        CHECK(relative_error(numbers_of<float>(shell.run(forward + back).out), stereo) < 1e-6);
    }
    const Outcome cut =
        shell.run("head -c 1000 a.f32 | fftpipe ifft --from cf32 -n 64 --real --input-layout block");
    CHECK(mentions(cut.err, "26 of 33"));
    CHECK(cut.out.size() == 3 * 64 * sizeof(float));
}

TEST_CASE("an array gives the same result in C and in Fortran order") {
    const Shell shell;
    const std::vector<float> rows = white_noise(5 * 64 * 2);
    shell.write("c.npy", NpyFile{"<c8", {5, 64}, false, rows}.bytes());
    shell.write("f.npy", NpyFile{"<c8", {5, 64}, true, swap_axes(rows, 64, 2)}.bytes());
    const std::string spectra = shell.run("fftpipe fft c.npy").out;
    CHECK(relative_error(numbers_of<float>(spectra), dft_of_rows(rows, true, 64, 64)) < 4e-7);
    CHECK(shell.run("fftpipe fft f.npy").out == spectra);
    CHECK(mentions(shell.refused("fftpipe fft c.npy --axis 2", 2), "--axis 2"));
    CHECK(mentions(shell.refused("fftpipe fft c.npy --real", 2), "complex"));
}

TEST_CASE("ifft undoes padding, norm and shift over several axes without options") {
    const Shell shell;
    const NpyFile image{"<f4", {6, 5}, false, white_noise(30)};
    shell.write("image.npy", image.bytes());
    shell.run("fftpipe fft image.npy --axis all --real --length pow2 --shift --norm ortho -o s.npy");
    CHECK(NpyFile::parse(shell.read("s.npy")).shape == Shape{8, 5});
    const NpyFile back = NpyFile::parse(shell.run("fftpipe ifft s.npy --to npy").out);
    CHECK(back.shape == image.shape);
    CHECK(relative_error(back.numbers, image.numbers) < 1e-6);
}

TEST_CASE("two lengths for one axis are refused in both directions") {
    const Shell shell;
    shell.write("a.cf32", white_noise(2 * 64));
    CHECK(mentions(shell.refused("fftpipe fft a.cf32 --length 64,32", 2), "--length"));
    CHECK(mentions(shell.refused("fftpipe ifft a.cf32 --length 64,32", 2), "--length"));
}

TEST_CASE("--length crops an endless pipe as it does a file") {
    const Shell shell;
    shell.write("a.cf32", white_noise(2 * 100));
    CHECK(shell.run("fftpipe fft --from cf32 --length 64 < <(cat a.cf32 /dev/zero)").out ==
          shell.run("fftpipe fft a.cf32 --length 64").out);
}

TEST_CASE("text goes through fft and ifft as CSV") {
    const Shell shell;
    CHECK(shell.run("seq 8 | fftpipe fft --rate 8").out.starts_with("frequency_hz,re,im\n0,3"));
    const std::string table =
        shell.run("seq 8 | fftpipe fft | fftpipe ifft | cut -d, -f2 | tail -n +2 | xargs printf '%.9f '").out;
    CHECK(table.starts_with("1.000000000 2.000000000 3.000000000 "));
    CHECK(std::count(table.begin(), table.end(), ' ') == 8);
}

TEST_CASE("a result too large for f16 is an error that leaves the earlier file") {
    const Shell shell;
    shell.write("loud.cf32", std::vector<float>(2 * 64, 2000));
    shell.write("x.npy", "earlier");
    CHECK(mentions(shell.refused("fftpipe fft loud.cf32 -n 64 --precision f16 -o x.npy", 1), "f16"));
    CHECK(shell.read("x.npy") == "earlier");
    CHECK(shell.files() == std::vector<std::string>{"loud.cf32", "x.npy"});
}

TEST_CASE("a transform that cannot fit is refused before its input is read") {
    const Shell shell;
    const std::string message = shell.refused("fftpipe fft --from cf32 -n 1e12 -o x.npy < /dev/zero", 1);
    CHECK_FALSE(mentions(message, "out of memory"));
    CHECK(shell.files().empty());
}

TEST_CASE("a live pipe gets each frame's result before it sends the next") {
    const Shell shell;
    shell.write("frame", white_noise(2 * 64));
    const std::string talk = R"(mkfifo in out; fftpipe fft --from cf32 -n 64 <in >out & exec 3>in 4<out
        for i in 1 2 3; do cat frame >&3; head -c 512 <&4 | wc -c; done; exec 3>&-; wait $!)";
    CHECK(shell.run(talk).out == "512\n512\n512\n");
}

TEST_CASE("a reader that leaves ends the command quietly") {
    const Outcome outcome = Shell().attempt("fftpipe fft --from cf32 -n 64 < /dev/zero | head -c 10");
    CHECK(outcome.out.size() == 10);
    CHECK(outcome.err.empty());
}

}  // namespace
}  // namespace fftpipe::test
