#include "command.hpp"
#include "job_options.hpp"
#include "pipeline/transforms/spectrogram.hpp"

namespace fftpipe {
namespace {

class StftCommand final : public JobCommand {
    void declare_own(OptionList& options) override {
        options.choice("--value", "What to write of each bin [complex]", stft_.value, value_choice_names);
        declare_floor_option(options, stft_.floor, "1e-10 for audio");
        declare_frame_options(options, stft_.frames, "2048");
        declare_signal_axis(options, stft_.axis);
        declare_selection_options(options, shared.selection);
    }

    Job make_job(JobOptions options) const override { return spectrogram_job(stft_, std::move(options)); }

    SpectrogramOptions stft_{.value = ValueChoice{Value::complex}};
};

}  // namespace

JobCommandEntry stft_command() {
    return {{"stft",
             "The short-time Fourier transform, as librosa.stft",
             {"fftpipe stft voice.wav -o voice.npy",
              "fftpipe stft voice.wav -n 512 --hop 160 --window hamming --value magnitude -o voice.npy",
              "fftpipe stft voice.wav -p | fftpipe istft -o back.wav"}},
            [] { return std::make_unique<StftCommand>(); }};
}

}  // namespace fftpipe
