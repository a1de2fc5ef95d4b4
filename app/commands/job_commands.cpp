// The table of transform commands, which are also Python's functions.
#include <algorithm>
#include <iterator>

#include "commands/command.hpp"

namespace fftpipe {

namespace {

template <typename Settings>
auto maker_of(const Settings& defaults) {
    struct Parsed final : JobCommand {
        void declare(OptionList& options) override { describe_job(options, settings, shared); }
        Job job() const override { return make_job(settings, shared); }

        Settings settings;
    };
    return [defaults] {
        auto command = std::make_unique<Parsed>();
        command->settings = defaults;
        return command;
    };
}

std::vector<JobCommandEntry> transform_commands() {
    return {
        {{"spectrogram",
          "Levels over time and frequency, as a picture or as numbers",
          {"fftpipe spectrogram song.flac -o song.png",
           "fftpipe spectrogram talk.mp3 --preset whisper -o talk.npy",
           "fftpipe spectrogram talk.wav -n 400 --hop 160 --mel 80 --top-db 80 -o talk.npy",
           "rtl_sdr - | fftpipe spectrogram --from cu8 --rate 2.048M --live"}},
         maker_of(SpectrogramSettings{}),
         {"--mel 128"}},
        {{"psd",
          "The average spectrum by Welch's method, or its strongest tones",
          {"fftpipe psd scope.csv --peaks 3", "fftpipe psd hum.wav -n 16384 --scale log -o hum.png",
           "fftpipe psd capture.cu8 --rate 2.048e6 > capture.csv"}},
         maker_of(PsdSettings{}),
         {"--from cu8"}},
        {{"fft",
          "The Fourier transform of a signal, its frames, or the axes of an array",
          {"seq 8 | fftpipe fft", "fftpipe fft song.flac --real --value db -o spectrum.csv",
           "fftpipe fft frames.cf32 -n 1024 --layout block > spectra.bin",
           "fftpipe fft image.npy --axis all --shift -o spectrum.npy"}},
         maker_of(FftSettings{}),
         {"--shape 16x1024x1024 --axis 1,2 --json", true, true}},
        {{"ifft",
          "The inverse of fft. What fft wrote as .npy or with -p needs no options",
          {"fftpipe fft voice.wav --real -p | fftpipe ifft -o back.wav",
           "fftpipe ifft spectrum.npy -o signal.npy",
           "fftpipe ifft spectra.bin --from cf32 -n 1024 --input-layout block > frames.cf32"}},
         maker_of(FftSettings{.inverse = true}),
         {"-n 44100 --real --precision f64", true, true},
         "--ext npy "},
        {{"stft",
          "The short-time Fourier transform, as librosa.stft",
          {"fftpipe stft voice.wav -o voice.npy",
           "fftpipe stft voice.wav -n 512 --hop 160 --window hamming --value magnitude -o voice.npy",
           "fftpipe stft voice.wav -p | fftpipe istft -o back.wav"}},
         maker_of(StftSettings{}),
         {"-n 400 --hop 160 --from s16"}},
        {{"istft",
          "The inverse of stft. What stft wrote as .npy or with -p needs no options",
          {"fftpipe istft voice.npy -o back.wav",
           "fftpipe stft voice.wav -p | fftpipe istft --bits 16 -o back.flac",
           "fftpipe istft from_librosa.npy --hop 256 --length 48000 --rate 16000 -o back.wav"}},
         maker_of(IstftSettings{}),
         {"-n 2048 --points 1e6", true},
         "--ext npy --to wav "},
    };
}

std::vector<JobCommandEntry> filter_commands() {
    return {
        {{"filter",
          "Keep or remove a band, or take its envelope or its baseband",
          {"fftpipe filter voice.wav --pass 300:3k -o phone.wav",
           "fftpipe filter bearing.wav --pass 3k:5k --envelope -p | fftpipe psd --peaks 3",
           "fftpipe filter radio.sigmf-meta --pass 100.3M:100.5M --baseband -o channel.sigmf-meta"}},
         maker_of(FilterSettings{}),
         {"--pass 300:3k --from s16"},
         "--pass 300:3k --to wav "},
        {{"convolve",
          "Convolve with an impulse response, as scipy.signal.convolve",
          {"fftpipe convolve dry.wav --with hall.wav -o wet.wav",
           "fftpipe convolve signal.npy --with taps.npy --mode same -o filtered.npy"}},
         maker_of(ConvolveSettings{}),
         {.example = "--taps 96000", .second = Benchmark::Second::taps},
         "--with hall.wav --to wav "},
        {{"correlate",
          "Correlate with a reference, or list where that matches best",
          {"fftpipe correlate broadcast.mp3 --with jingle.wav --mono --peaks 5",
           "fftpipe correlate far.wav --with near.wav --max-lag 50ms -o delay.png"}},
         maker_of(CorrelateSettings{}),
         {.example = "--taps 4000 --from cf32", .second = Benchmark::Second::taps},
         "--with jingle.wav --peaks 1 "},
        {{"transfer",
          "The frequency response from a stimulus to the input, and their coherence",
          {"fftpipe transfer response.wav --with stimulus.wav -o bode.png",
           "fftpipe transfer scope.csv -n 1024 > response.csv"}},
         maker_of(TransferSettings{}),
         {.example = "-n 8192", .second = Benchmark::Second::channel},
         "--with stimulus.wav --to csv "},
    };
}

}  // namespace

std::vector<JobCommandEntry> job_commands() {
    std::vector<JobCommandEntry> commands = transform_commands();
    std::ranges::move(filter_commands(), std::back_inserter(commands));
    return commands;
}

}  // namespace fftpipe
