#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include "cli/shell.hpp"

namespace fftpipe::test {
namespace {

std::string four_bytes(std::size_t number) {
    const auto value = static_cast<std::uint32_t>(number);
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Two channels of floats at 1 kHz, after an auxi chunk unless that is empty.
std::string radio_wav(const std::string& samples, const std::string& auxi) {
    const auto chunk = [](const char* name, const std::string& body) {
        return name + four_bytes(body.size()) + body;
    };
    const std::string format =
        four_bytes(0x20003) + four_bytes(1000) + four_bytes(8000) + four_bytes(0x200008);
    return chunk("RIFF", fmt::format("WAVE{}{}{}", chunk("fmt ", format),
                                     auxi.empty() ? "" : chunk("auxi", auxi), chunk("data", samples)));
}

TEST_CASE("hertz, times and names may be spelled in several ways") {
    const Shell shell;
    shell.write("x.f32", white_noise(8000));
    const std::pair<const char*, const char*> same[] = {
        {"stft --rate 0.1k --start 1:02.5 --duration 2500ms -n 640ms --win-length 0.5s --hop 250MS --window "
         "Hamming",
         "stft --rate 100 --start 62.5 --duration 2.5 -n 64 --win-length 50 --hop 25 --window hamming"},
        {"spectrogram --rate 0.008MHz --resample 4K -n 16ms --value DB --from F32",
         "spectrogram --rate 8000 --resample 4000 -n 64"},
        {"psd --rate 1G -n 64ns --hop 0.01us --fmax 100.3M",
         "psd --rate 1e9 -n 64 --hop 10 --fmax 100300000"},
        {"fft --rate 1 -n 1min --length POW2", "fft --rate 1 -n 60 --length 64"},
    };
    for (const auto& [spelled, plain] : same) {
        const std::string line = fmt::format("fftpipe {} x.f32", spelled);
        CHECK_MESSAGE(shell.run(line).out == shell.run(fmt::format("fftpipe {} x.f32", plain)).out, line);
    }
}

TEST_CASE("a word that is not understood gets what it may have meant") {
    const Shell shell;
    shell.write("x.f32", white_noise(100));
    const std::pair<const char*, const char*> cases[] = {
        {"spectogram", "did you mean spectrogram?"},
        {"stft --n_fft 512", "did you mean -n?"},
        {"stft --hop-length=160", "did you mean --hop?"},
        {"spectrogram --top_db 80", "did you mean --top-db?"},
        {"batch psd -o out --pekas 3", "did you mean --peaks?"},
        {"psd --n_mels 80", "--help"},
        {"psd --rate 3m", "433.92M"},
        {"psd --start 1:70", "1:30"},
        {"psd x.f32 -n 25ms", "--rate"},
        {"stft x.f32 --rate 100 --hop 1ms", "0 samples"},
    };
    for (const auto& [arguments, words] : cases) {
        const std::string message = shell.refused(fmt::format("fftpipe {}", arguments), 2);
        CHECK_MESSAGE(mentions(message, words), message);
    }
}

TEST_CASE("the help leaves out what does nothing for its command") {
    const Shell shell;
    CHECK(!mentions(shell.run("fftpipe psd --help").out, "--bits"));
    const std::string help = shell.run("fftpipe convolve --help").out;
    CHECK((mentions(help, "--bits") && !mentions(help, "layout") && !mentions(help, "png")));
}

TEST_CASE("two channels are I and Q if --iq or an auxi chunk says so") {
    const Shell shell;
    const std::vector<float> numbers = white_noise(128);
    shell.write("x.cfile", numbers);
    std::string xml;
    for (const char letter : std::string(R"(<?xml version="1.0"?><Definition RadioCenterFreq="7100000"/>)"))
        xml += {letter, '\0'};
    shell.write("plain.wav", radio_wav(shell.read("x.cfile"), ""));
    shell.write("binary.wav", radio_wav(shell.read("x.cfile"), std::string(32, '\1') + four_bytes(7100000) +
                                                                   std::string(128, '\0')));
    shell.write("xml.wav", radio_wav(shell.read("x.cfile"), xml));
    NpyFile rows{.shape = {2, 64}};
    for (std::size_t i = 0; i < numbers.size(); ++i) rows.numbers.push_back(numbers[i % 64 * 2 + i / 64]);
    shell.write("rows.npy", rows.bytes());
    shell.write("columns.npy", NpyFile{.shape = {64, 2}, .numbers = numbers}.bytes());

    const auto spectrum = [&](const char* input) {
        return shell.run(fmt::format("fftpipe fft --to csv {}", input)).out;
    };
    const std::string complex = spectrum("x.cfile --rate 1k --center 7.1M");
    CHECK(mentions(complex, "\n7100000,"));
    for (const char* input :
         {"plain.wav --iq --center 7.1M", "binary.wav", "< xml.wav", "rows.npy --iq --rate 1k --center 7.1M",
          "columns.npy --iq --rate 1k --center 7.1M"})
        CHECK_MESSAGE(spectrum(input) == complex, input);
    CHECK(mentions(spectrum("binary.wav --center 5"), "\n5,"));
    CHECK(spectrum("binary.wav --channels 2 --start 1ms") == spectrum("plain.wav --start 1ms"));
    CHECK(mentions(shell.refused("fftpipe psd plain.wav --center 1M", 2), "--iq"));
    CHECK(mentions(shell.refused("fftpipe psd x.cfile --center 1M", 2), "--rate"));
    CHECK(mentions(shell.refused("fftpipe psd x.cfile --from f32 --iq", 2), "two channels"));
}

}  // namespace
}  // namespace fftpipe::test
