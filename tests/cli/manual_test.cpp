#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <fstream>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("the README's examples run as they are written") {
    const std::filesystem::path project = FFTPIPE_SOURCE_FOLDER;
    const Shell shell;
    std::filesystem::copy(project / "data", shell.path("data"));
    std::string printed;
    std::ifstream readme(project / "README.md");
    for (std::string line; std::getline(readme, line);) {
        if (line.starts_with("fftpipe ")) printed += shell.run(line).out;
    }
    CHECK(shell.read("sample.png").starts_with("\x89PNG"));
    CHECK(NpyFile::parse(shell.read("sample.npy")).shape == Shape{80, 3000});
    CHECK(printed.starts_with("frequency_hz,amplitude"));
    CHECK(shell.read("back.wav").size() > sizeof(float) * 8 * 22050);
    CHECK(NpyFile::parse(shell.read("features/sample.npy")).shape == Shape{798, 80});
}

TEST_CASE("the man page and the completions name every option that the help does") {
    const Shell shell;
    const std::string missing = shell
                                    .run(R"(
        for format in man bash zsh; do fftpipe manual $format | sed 's/\\f[BIR]//g; s/\\//g' > $format; done
        fftpipe manual fish | sed 's/ -l / --/g' > fish
        for command in spectrogram psd fft istft filter correlate plan 'batch psd' 'bench fft'; do
            fftpipe $command --help | grep -Eo '^  (-.,)?--[a-z-]+' | grep -Eo -e '--.*'
        done | sort -u > options
        for option in $(< options); do grep -L -e "$option\b" man bash zsh fish | sed "s/$/ $option/"; done
        true)")
                                    .out;
    CHECK(mentions(shell.read("options"), "--colormap"));
    CHECK(missing == "");
}

TEST_CASE("a command's help leaves out what does not apply to it") {
    const Shell shell;
    const std::pair<std::string, std::string> cases[] = {{"psd", "--bits"},
                                                         {"psd", "|flac"},
                                                         {"psd", "f16|"},
                                                         {"stft", "png"},
                                                         {"batch spectrogram", "--live"},
                                                         {"bench psd", "--title"},
                                                         {"devices", "  --device"}};
    for (const auto& [command, option] : cases)
        CHECK_FALSE(mentions(shell.run(fmt::format("fftpipe {} --help", command)).out, option));
}

TEST_CASE("bash completes commands, options and their values") {
    const Shell shell;
    const auto offered = [&](const std::string& words) {
        return shell
            .run("source <(fftpipe manual bash); COMP_WORDS=(fftpipe " + words + R"()
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _fftpipe fftpipe "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")")
            .out;
    };
    CHECK(offered("i") == "ifft istft\n");
    CHECK(offered("-q psd in.wav --pe") == "--peaks\n");
    CHECK(offered("batch spectrogram --preset wh") == "whisper\n");
    CHECK(offered("spectrogram --scale = l") == "linear log\n");
}

}  // namespace
}  // namespace fftpipe::test
