#include <doctest/doctest.h>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

/// With no runtime to load, a command that touched OpenCL would fail with status 1.
const std::string without_opencl =
    "mkdir -p none; export OCL_ICD_VENDORS=$PWD/none; unset OCL_ICD_FILENAMES; ";

TEST_CASE("help and the version need no device") {
    const Shell shell;
    CHECK(shell.run(without_opencl + "fftpipe --version").out.starts_with("fftpipe 0."));
    const std::string overview = shell.run(without_opencl + "fftpipe --help").out;
    for (const std::string name : {"fft", "ifft", "stft", "istft", "spectrogram", "devices", "plan"}) {
        CHECK(mentions(overview, "  " + name + " "));
        const std::string line = "fftpipe " + name;
        const std::string help = shell.run(without_opencl + line + " --help").out;
        CHECK(mentions(help.substr(help.find("Examples:")), line));
    }
}

TEST_CASE("wrong usage has status 2, names the option, and needs no device") {
    const Shell shell;
    const std::pair<const char*, const char*> cases[] = {
        {"", "spectrogram"},
        {"transform a.wav", "'transform' is not a command"},
        {"fft a.wav b.wav", "batch"},
        {"fft -n", "-n needs a value"},
        {"fft --bogus 3", "no option --bogus"},
        {"fft -n 0", "-n"},
        {"fft -n 1.5", "-n"},
        {"fft --norm unit", "ortho"},
        {"fft --axis x", "--axis"},
        {"fft -p --to csv", "-p"},
        {"fft -o result.xyz", "--to"},
        {"fft --mono --channel 1", "--mono"},
        {"istft --bits 32 -o a.flac", "--bits"},
        {"stft --hop 0", "--hop"},
        {"stft --window hanning", "hann"},
        {"stft --window kaiser:", "beta"},
        {"stft -n 64 --win-length 65", "--win-length"},
        {"stft -n 1e12", "limit"},
        {"spectrogram --mel 20 --mfcc 21", "--mfcc"},
        {"spectrogram --value power --top-db 80", "--top-db"},
        {"spectrogram --value phase --mel 8", "--value"},
        {"spectrogram --fmin 100 --fmax 50", "--fmin"},
        {"plan", "-n"},
    };
    for (const auto& [arguments, word] : cases) {
        const std::string message = shell.refused(without_opencl + "fftpipe " + arguments, 2);
        CHECK_MESSAGE(mentions(message, word), message);
    }
}

TEST_CASE("without a driver the built-in device does the work, and a wish for a GPU says what it needs") {
    const Shell shell;
    CHECK(shell.run(without_opencl + "fftpipe devices").out.starts_with("0  cpu  builtin\n"));
    CHECK(mentions(shell.run(without_opencl + "seq 8 | fftpipe fft --device auto --schedule group").out,
                   "0,36,0"));
    CHECK(mentions(shell.refused(without_opencl + "seq 8 | fftpipe fft --device gpu", 1), "OpenCL driver"));
}

TEST_CASE("devices lists what --device takes, which wins over the environment") {
    const Shell shell;
    CHECK(shell.run("fftpipe devices").out.starts_with("0 "));
    CHECK(mentions(shell.attempt("FFTPIPE_DEVICE=abacus fftpipe plan -n 64").err, "abacus"));
    CHECK(mentions(shell.run("FFTPIPE_DEVICE=abacus fftpipe plan -n 64 --device 0 --json").out,
                   "\"launches\""));
}

TEST_CASE(
    "a long pipe moves to a driver's programs, where the built-in ones are general, and loses nothing") {
    const Shell shell;
    // On the one core that the shell is on, since more cores take longer to repay a driver.
    const std::string psd =
        " < <(yes) | taskset -c $(cut -d' ' -f39 /proc/self/stat) fftpipe psd --from s16 -n 882 --hop 21 "
        "--value power --to raw -v --device ";
    const Outcome brief = shell.run("head -c 9000" + psd + "cpu"),
                  moved = shell.run("head -c 4000000" + psd + "cpu");
    const auto changes_device = [](const std::string& log) {
        return log.find("device: ") != log.rfind("device: ");
    };
    CHECK(!changes_device(brief.err));
    CHECK(changes_device(moved.err));
    CHECK(relative_error(numbers_of<float>(moved.out), numbers_of<float>(brief.out)) < 1e-5);
    CHECK(!changes_device(shell.run("head -c 4000000" + psd + "builtin").err));
}

TEST_CASE("a pipe is transformed even if no length of it would repay a driver") {
    const Outcome outcome =
        Shell().run("head -c 400 /dev/zero | timeout 60 fftpipe fft --from f32 -n 1 --device cpu");
    CHECK(numbers_of<float>(outcome.out) == std::vector<float>(200));
}

TEST_CASE("the classic plan is a tile and outer passes") {
    const std::string plan = Shell().run("fftpipe plan -n 32768 --outer-radix 4 --json").out;
    CHECK(mentions(plan, "\"tile\""));
    CHECK(mentions(plan, "\"outer\""));
}

}  // namespace
}  // namespace fftpipe::test
