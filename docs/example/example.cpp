// Finds the pitch of a tone with one transform, then streams the tone into log-mel features.
#include <algorithm>
#include <cmath>
#include <fftpipe/fft.hpp>
#include <fftpipe/spectrogram.hpp>
#include <iostream>
#include <numbers>

int main() try {
    constexpr std::size_t rate = 16000;
    std::vector<float> second(rate);
    for (std::size_t i = 0; i < rate; ++i) second[i] = 0.5 * std::sin(2 * std::numbers::pi * 440 * i / rate);

    const fftpipe::Context context;
    fftpipe::Fft fft(context, {.axes = {{rate, rate}},
                               .real_axis = 0,
                               .load = {.complex = false},
                               .store = {.value = fftpipe::Value::magnitude}});
    std::vector<float> spectrum(rate / 2 + 1);
    fft.run(std::as_bytes(std::span(second)), std::as_writable_bytes(std::span(spectrum)));
    std::cout << "peak at " << std::ranges::max_element(spectrum) - spectrum.begin() << " Hz\n";

    fftpipe::Spectrogram features(context, {.rate = rate, .preset = "kaldi", .mel = 80});
    std::size_t values = 0;
    for (std::size_t i = 0; i < rate; i += 320) values += features.push({&second[i], 320}).size();
    values += features.finish().size();
    std::cout << values / features.width() << " frames of " << features.width() << " bands\n";
} catch (const fftpipe::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
