// Interrupts, and the live waterfall.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <random>

#include "cli/pictures.hpp"

namespace fftpipe::test {
namespace {

/// A pipeline whose writer runs `feed` once the reader has a descriptor of the `ready` kind, sends it a
/// signal, and then keeps the pipe open and idle until it has gone. An eventfd shows that it awaits an
/// interrupt.
std::string signalled(const std::string& feed, const std::string& command, const std::string& signal = "INT",
                      const std::string& ready = "eventfd") {
    return fmt::format(
        "rm -f pid; {{ until [ -s pid ] && ls -l /proc/$(cat pid)/fd | grep {} >/dev/null; do sleep 0.01; "
        "done; "
        "{}; kill -{} $(cat pid); while kill -0 $(cat pid); do sleep 0.01; done; }} 2>/dev/null | "
        "sh -c 'echo $$ >pid; exec {}'",
        ready, feed, signal, command);
}

TEST_CASE("an interrupt delivers the picture or the spectrum of all that has arrived") {
    const Shell shell;
    shell.write("x.f32", white_noise(100'000));
    shell.run(
        "fftpipe filter x.f32 --rate 8000 --pass :3k -p > x.fftpipe; head -c 200001 x.fftpipe > cut.fftpipe");
    for (const std::string command : {"fftpipe spectrogram --from f32 --to png", "fftpipe psd --from f32"}) {
        const Outcome outcome = shell.attempt(signalled("cat x.f32; printf a", command));
        CHECK(outcome.status == 130);
        CHECK(outcome.err == "");
        CHECK((outcome.out == shell.run(command + " < x.f32").out));
    }
    CHECK(mentions(shell.attempt(signalled("cat cut.fftpipe", "fftpipe psd")).out, "\n4000,"));
    // The last line may be a part of a number.
    CHECK(shell.attempt(signalled("seq 300; printf 30", "fftpipe psd")).out ==
          shell.run("seq 300 | fftpipe psd").out);
}

TEST_CASE("an interrupt may cut compressed audio anywhere") {
    const Shell shell;
    std::mt19937 random(18);
    for (int trial = 0; trial < 3; ++trial) {
        const std::string part =
            fmt::format("head -c {} '{}/data/sample.flac'", 40000 + random() % 100000, FFTPIPE_SOURCE_FOLDER);
        INFO(part);
        const Outcome outcome = shell.attempt(signalled(part, "fftpipe psd"));
        CHECK(outcome.status == 130);
        CHECK(outcome.err == "");
        CHECK((outcome.out == shell.run(part + " | fftpipe psd").out));
    }
}

TEST_CASE("an interrupt of another command leaves no file") {
    const Shell shell;
    shell.write("x.f32", white_noise(100'000));
    for (const std::string command : {"stft", "spectrogram"}) {
        // The feed is more than a new pipe holds, so it ends only once the reader has opened that.
        const std::string line = fmt::format("fftpipe {} --from f32 -o x.npy", command);
        CHECK(shell.attempt(signalled("cat x.f32", line, "INT", "pipe")).status == 130);
        CHECK(shell.files() == std::vector<std::string>{"pid", "x.f32"});
    }
}

TEST_CASE("a waterfall gives the screen back, whatever ends it") {
    const Shell shell;
    shell.write("x.f32", sine_at_16k(2000, 0.5));
    shell.write("bad.f32", std::vector<float>{NAN});
    const std::string live = "fftpipe spectrogram --live --from f32 --rate 16000";
    const std::string feed = "cat x.f32; until grep -q dBFS screen; do sleep 0.01; done";
    const std::pair<std::string, int> endings[] = {
        {"cat x.f32 | " + live, 0},
        {fmt::format("{{ {}; cat bad.f32; }} | {}", feed, live), 1},
        {signalled(feed, live), 130},
        {signalled(feed, live, "TERM"), 143}};
    for (const auto& ending : endings) {
        INFO(ending.first);
        shell.write("line.sh", "stty cols 100 rows 12; " + ending.first);
        CHECK(shell.attempt("rm -f screen; script -fqec 'bash line.sh' screen").status == ending.second);
        const std::string screen = shell.read("screen");
        CHECK(screen.find("\x1b[?1049h") < screen.find("Frequency (kHz)"));
        const std::size_t end = screen.find("\x1b[0m\x1b[r\x1b[?7h\x1b[?25h\x1b[?1049l");
        REQUIRE(end != screen.npos);
        CHECK(screen.rfind("▌") < end);
        CHECK(mentions(screen.substr(end), "NaN") == (ending.second == 1));
    }
    CHECK(mentions(shell.refused(live + " x.f32", 2), "terminal"));
}

}  // namespace
}  // namespace fftpipe::test
